models:
  - name: int_scrape_reviews
    description: >-
      One row per city and review in any scrape, in the form that its latest scrape gave. Per listing and day,
      the detailed reviews count and only the surplus of summary ones.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_scrape_reviews_key
          arguments:
            combination_of_columns: [city, review_id]
          config:
            tags: [development]
