models:
  - name: int_scrapes
    description: >-
      One row per city and scrape that has listings, numbered by date and judged complete or partial. The
      `observed_` columns say which of the file's columns hold any value.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_scrapes_key
          arguments:
            combination_of_columns: [city, scrape_date]
          config:
            tags: [development]
