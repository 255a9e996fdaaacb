models:
  - name: int_shared_licences
    description: >-
      One row per city, scrape, licence number and issuing area in which more than one host gives that number.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_shared_licences_key
          arguments:
            combination_of_columns: [city, scrape_date, licence_number, issuing_area]
          config:
            tags: [development]
