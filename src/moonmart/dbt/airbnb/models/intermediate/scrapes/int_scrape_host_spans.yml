models:
  - name: int_scrape_host_spans
    description: >-
      One row per sighting of a host, with the time for which it holds. A value that the scrape did not observe
      is carried forward.
    config:
      materialized: view
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_scrape_host_spans_key
          arguments:
            combination_of_columns: [city, host_id, span_number]
          config:
            tags: [development]
