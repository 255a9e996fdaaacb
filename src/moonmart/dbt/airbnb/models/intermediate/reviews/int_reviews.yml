models:
  - name: int_reviews
    description: >-
      One row per city and review, from scrapes and the feed, without the text. It is what `fct_reviews` should
      hold.
    config:
      materialized: view
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_reviews_key
          arguments:
            combination_of_columns: [city, review_id]
          config:
            tags: [development]
