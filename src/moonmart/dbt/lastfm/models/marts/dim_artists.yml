models:
  - name: dim_artists
    description: >-
      One row per artist. Names that differ only in case or punctuation are one.
      Two acts of one name are one row, as on Last.fm.
    columns:
      - name: artist_key
        data_type: bigint
        entity: {name: artist, type: primary}
        description: '{{ doc("artist_key") }}'
        data_tests: [unique, not_null]
      - name: artist_name
        data_type: string
        dimension: {type: categorical}
        description: '{{ doc("artist_name") }}'
      - name: artist_mbid
        data_type: string
        description: '{{ doc("artist_mbid") }}'
      - name: genre_key
        data_type: string
        description: >-
          The key of `dim_genres`, for the artist's most frequent first tag in the files, or else on Last.fm.
      - name: tags
        data_type: string
        description: '{{ doc("tags") }}'
      - name: country
        data_type: string
        dimension: {type: categorical}
        description: '{{ doc("country") }}'
    semantic_model:
      enabled: "{{ (not dbt_version.startswith('1.')) | as_bool }}"
      name: artists
