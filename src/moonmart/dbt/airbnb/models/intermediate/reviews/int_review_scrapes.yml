models:
  - name: int_review_scrapes
    description: One row per city and scrape that has reviews, with the scrapes that follow it.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_review_scrapes_key
          arguments:
            combination_of_columns: [city, scrape_date]
          config:
            tags: [development]
