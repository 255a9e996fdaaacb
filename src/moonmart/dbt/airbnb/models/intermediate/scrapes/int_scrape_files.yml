models:
  - name: int_scrape_files
    description: >-
      One row per city and scrape, with its reviews and calendar files. A file that belongs to another date or city is
      set aside, as if the scrape had none.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_scrape_files_key
          arguments:
            combination_of_columns: [city, scrape_date]
          config:
            tags: [development]
