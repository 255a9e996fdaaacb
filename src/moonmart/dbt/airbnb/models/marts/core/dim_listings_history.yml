models:
  - name: dim_listings_history
    description: >-
      One row per city, listing and version (type 2). A version starts when the listing is new, returns, or changes
      its price, minimum nights, room type or host.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: dim_listings_history_key
          config:
            tags: [by_city]
          arguments:
            combination_of_columns: [city, listing_id, version_number]
      - moonmart.non_overlapping_validity:
          name: listing_versions_do_not_overlap
          config:
            tags: [by_city]
          arguments:
            keys: [city, listing_id]
    columns:
      - name: city
        data_type: string
        description: '{{ doc("city") }}'
      - name: listing_id
        data_type: bigint
        description: '{{ doc("listing_id") }}'
      - name: version_number
        data_type: bigint
        description: '{{ doc("version_number") }}'
      - name: price
        data_type: decimal(18, 2)
        description: '{{ doc("price") }}'
      - name: currency
        data_type: string
        description: '{{ doc("currency") }}'
      - name: minimum_nights
        data_type: bigint
        description: '{{ doc("minimum_nights") }}'
      - name: room_type
        data_type: string
        description: '{{ doc("room_type") }}'
      - name: host_id
        data_type: bigint
        description: '{{ doc("host_id") }}'
      - name: valid_from
        data_type: timestamp
        description: '{{ doc("valid_from") }}'
      - name: valid_to
        data_type: timestamp
        description: '{{ doc("valid_to") }}'
      - name: is_current
        data_type: boolean
        description: Whether this version still holds.
