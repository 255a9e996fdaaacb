models:
  - name: int_night_caps_in_force
    description: One row per city, scrape and neighbourhood that has a night cap on that date.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_night_caps_in_force_key
          arguments:
            combination_of_columns: [city, scrape_date, neighbourhood, neighbourhood_group]
          config:
            tags: [development]
