models:
  - name: fct_listing_amenities
    description: One row per city, listing and amenity, from the last scrape that gave the listing any.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: fct_listing_amenities_key
          config:
            tags: [by_city]
          arguments:
            combination_of_columns: [city, listing_id, amenity]
    columns:
      - name: city
        data_type: string
        description: '{{ doc("city") }}'
      - name: listing_id
        data_type: bigint
        description: '{{ doc("listing_id") }}'
      - name: amenity
        data_type: string
        description: The amenity in Airbnb's words, such as `Wifi`.
      - name: observed_date
        data_type: date
        description: The date of that scrape.
