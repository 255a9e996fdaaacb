models:
  - name: int_segments
    description: One row per city, scrape and segment, including the segments that have listings only in other scrapes.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_segments_key
          arguments:
            combination_of_columns: [city, scrape_date, segment, neighbourhood, room_type]
          config:
            tags: [development]
