models:
  - name: dim_albums
    description: >-
      One row per artist and album. Names that differ only in case or punctuation are one.
      A compilation has a row for each of its artists.
    columns:
      - name: album_key
        data_type: bigint
        description: '{{ doc("album_key") }}'
        data_tests: [unique, not_null]
      - name: album_name
        data_type: string
        description: The album's name, in its most frequent spelling.
      - name: artist_key
        data_type: bigint
        description: '{{ doc("artist_key") }}'
      - name: album_mbid
        data_type: string
        description: '{{ doc("album_mbid") }}'
