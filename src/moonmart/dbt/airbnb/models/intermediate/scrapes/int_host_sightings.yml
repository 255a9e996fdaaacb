models:
  - name: int_host_sightings
    description: >-
      One row per city, scrape and host. `gone_date` is the complete scrape, if any, that lacks the host before
      they are next seen.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_host_sightings_key
          arguments:
            combination_of_columns: [city, scrape_date, host_id]
          config:
            tags: [development]
