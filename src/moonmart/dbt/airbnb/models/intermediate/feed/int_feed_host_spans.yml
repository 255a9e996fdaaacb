models:
  - name: int_feed_host_spans
    description: One row per row of the hosts snapshot, cleansed, with times that never overlap.
    config:
      materialized: view
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_feed_host_spans_key
          arguments:
            combination_of_columns: [host_id, span_number]
          config:
            tags: [development]
