models:
  - name: int_price_scrape_pairs
    description: >-
      One row per city and pair of complete scrapes whose prices can be compared, and which follow each other or lie
      within 25 months.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_price_scrape_pairs_key
          arguments:
            combination_of_columns: [city, later_date, earlier_date]
          config:
            tags: [development]
