models:
  - name: int_listing_licences
    description: One row per city, scrape, listing and licence number, looked up in the city's register.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_listing_licences_key
          arguments:
            combination_of_columns: [city, scrape_date, listing_id, licence_number]
          config:
            tags: [development]
