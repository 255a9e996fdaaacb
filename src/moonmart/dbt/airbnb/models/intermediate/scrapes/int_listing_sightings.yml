models:
  - name: int_listing_sightings
    description: >-
      One row per city, scrape and listing. `gone_date` is the complete scrape, if any, that lacks the listing
      before it is next seen.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_listing_sightings_key
          arguments:
            combination_of_columns: [city, scrape_date, listing_id]
          config:
            tags: [development]
