models:
  - name: int_days
    description: One row per day from the first full moon of 2008 to the last of 2050. It is MetricFlow's time spine.
    config:
      materialized: view
    time_spine:
      standard_granularity_column: date_day
    columns:
      - name: date_day
        description: The day.
        granularity: day
        data_tests:
          - unique:
              config:
                tags: [development]
          - not_null:
              config:
                tags: [development]
