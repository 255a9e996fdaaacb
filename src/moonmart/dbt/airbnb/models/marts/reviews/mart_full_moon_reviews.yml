models:
  - name: mart_full_moon_reviews
    description: One row per city and review, marked if it was written on the day after a full moon.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: mart_full_moon_reviews_key
          config:
            tags: [by_city]
          arguments:
            combination_of_columns: [city, review_id]
      - moonmart.equal_row_count:
          name: every_review_meets_the_moon
          arguments:
            compare_model: ref('fct_reviews')
    columns:
      - name: city
        data_type: string
        description: '{{ doc("city") }}'
      - name: review_id
        data_type: string
        description: '{{ doc("review_id") }}'
      - name: listing_id
        data_type: bigint
        description: '{{ doc("listing_id") }}'
      - name: review_date
        data_type: date
        description: '{{ doc("review_date") }}'
      - name: review_sentiment
        data_type: string
        description: '{{ doc("review_sentiment") }}'
      - name: is_full_moon
        data_type: boolean
        description: '{{ doc("is_full_moon") }}'
        data_tests: [not_null]
