models:
  - name: int_price_comparisons
    description: >-
      One row per pair of scrapes and segment, with the Jevons index between them: the mean change in the logarithm of
      their listings' prices, in billionths.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_price_comparisons_key
          arguments:
            combination_of_columns: [city, later_date, earlier_date, segment, neighbourhood, room_type]
          config:
            tags: [development]
