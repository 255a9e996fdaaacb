models:
  - name: dim_tracks
    description: One row per artist and track, on whichever album. Names that differ only in case or punctuation are one.
    columns:
      - name: track_key
        data_type: bigint
        entity: {name: track, type: primary}
        description: '{{ doc("track_key") }}'
        data_tests: [unique, not_null]
      - name: track_name
        data_type: string
        dimension: {type: categorical}
        description: '{{ doc("track_name") }}'
      - name: artist_key
        data_type: bigint
        description: '{{ doc("artist_key") }}'
      - name: track_mbid
        data_type: string
        description: '{{ doc("track_mbid") }}'
    semantic_model:
      enabled: "{{ (not dbt_version.startswith('1.')) | as_bool }}"
      name: tracks
