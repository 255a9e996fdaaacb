models:
  - name: int_price_links
    description: >-
      One row per city, priced scrape and segment, with the change in price since the priced scrape before, as a
      logarithm in billionths.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_price_links_key
          arguments:
            combination_of_columns: [city, scrape_date, segment, neighbourhood, room_type]
          config:
            tags: [development]
