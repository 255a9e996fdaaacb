models:
  - name: fct_listing_details
    description: >-
      One row per city, scrape and listing, with the file's columns that `fct_listing_scrapes` lacks, under the
      publisher's names. A column that a scrape's file does not have is null.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: fct_listing_details_key
          config:
            tags: [by_city]
          arguments:
            combination_of_columns: [city, scrape_date, listing_id]
    columns:
      - name: city
        data_type: string
        description: '{{ doc("city") }}'
      - name: scrape_date
        data_type: date
        description: '{{ doc("scrape_date") }}'
      - name: listing_id
        data_type: bigint
        description: '{{ doc("listing_id") }}'
      - name: currency
        data_type: string
        description: '{{ doc("currency") }}'
      - name: last_scraped
        data_type: date
        description: The day on which this listing was read.
      - name: first_review
        data_type: date
        description: The date of the first review.
      - name: bathrooms_text
        data_type: string
        description: '{{ doc("bathrooms_text") }}'
      - name: host_response_time
        data_type: string
        description: '{{ doc("host_response_time") }}'
      - name: host_response_rate
        data_type: decimal(18, 4)
        description: '{{ doc("host_response_rate") }}'
      - name: host_acceptance_rate
        data_type: decimal(18, 4)
        description: '{{ doc("host_acceptance_rate") }}'
      - name: host_listings_count
        data_type: bigint
        description: '{{ doc("host_listings_count") }}'
      - name: host_total_listings_count
        data_type: bigint
        description: '{{ doc("host_total_listings_count") }}'
      - name: host_has_profile_pic
        data_type: boolean
        description: '{{ doc("host_has_profile_pic") }}'
      - name: host_identity_verified
        data_type: boolean
        description: '{{ doc("host_identity_verified") }}'
      - name: hosts_time_as_user_years
        data_type: bigint
        description: '{{ doc("hosts_time_as_user_years") }}'
      - name: hosts_time_as_user_months
        data_type: bigint
        description: '{{ doc("hosts_time_as_user_months") }}'
      - name: hosts_time_as_host_years
        data_type: bigint
        description: '{{ doc("hosts_time_as_host_years") }}'
      - name: hosts_time_as_host_months
        data_type: bigint
        description: '{{ doc("hosts_time_as_host_months") }}'
      - name: calculated_host_listings_count
        data_type: bigint
        description: '{{ doc("calculated_host_listings_count") }}'
      - name: calculated_host_listings_count_entire_homes
        data_type: bigint
        description: '{{ doc("calculated_host_listings_count_entire_homes") }}'
      - name: calculated_host_listings_count_private_rooms
        data_type: bigint
        description: '{{ doc("calculated_host_listings_count_private_rooms") }}'
      - name: calculated_host_listings_count_shared_rooms
        data_type: bigint
        description: '{{ doc("calculated_host_listings_count_shared_rooms") }}'
      - name: zipcode
        data_type: string
        description: '{{ doc("zipcode") }}'
      - name: is_location_exact
        data_type: boolean
        description: '{{ doc("is_location_exact") }}'
      - name: bed_type
        data_type: string
        description: '{{ doc("bed_type") }}'
      - name: square_feet
        data_type: bigint
        description: '{{ doc("square_feet") }}'
      - name: experiences_offered
        data_type: string
        description: '{{ doc("experiences_offered") }}'
      - name: weekly_price
        data_type: decimal(18, 2)
        description: '{{ doc("weekly_price") }}'
      - name: monthly_price
        data_type: decimal(18, 2)
        description: '{{ doc("monthly_price") }}'
      - name: security_deposit
        data_type: decimal(18, 2)
        description: '{{ doc("security_deposit") }}'
      - name: cleaning_fee
        data_type: decimal(18, 2)
        description: '{{ doc("cleaning_fee") }}'
      - name: guests_included
        data_type: bigint
        description: '{{ doc("guests_included") }}'
      - name: extra_people
        data_type: decimal(18, 2)
        description: '{{ doc("extra_people") }}'
      - name: price_quote_checkin_date
        data_type: date
        description: '{{ doc("price_quote_checkin_date") }}'
      - name: price_quote_checkout_date
        data_type: date
        description: '{{ doc("price_quote_checkout_date") }}'
      - name: price_quote_total_price
        data_type: decimal(18, 2)
        description: '{{ doc("price_quote_total_price") }}'
      - name: price_quote_price_per_night
        data_type: decimal(18, 2)
        description: '{{ doc("price_quote_price_per_night") }}'
      - name: maximum_nights
        data_type: bigint
        description: '{{ doc("maximum_nights") }}'
      - name: minimum_minimum_nights
        data_type: bigint
        description: '{{ doc("minimum_minimum_nights") }}'
      - name: maximum_minimum_nights
        data_type: bigint
        description: '{{ doc("maximum_minimum_nights") }}'
      - name: minimum_maximum_nights
        data_type: bigint
        description: '{{ doc("minimum_maximum_nights") }}'
      - name: maximum_maximum_nights
        data_type: bigint
        description: '{{ doc("maximum_maximum_nights") }}'
      - name: minimum_nights_avg_ntm
        data_type: decimal(18, 2)
        description: '{{ doc("minimum_nights_avg_ntm") }}'
      - name: maximum_nights_avg_ntm
        data_type: decimal(18, 2)
        description: '{{ doc("maximum_nights_avg_ntm") }}'
      - name: calendar_updated
        data_type: string
        description: '{{ doc("calendar_updated") }}'
      - name: calendar_last_scraped
        data_type: date
        description: '{{ doc("calendar_last_scraped") }}'
      - name: has_availability
        data_type: boolean
        description: '{{ doc("has_availability") }}'
      - name: availability_30
        data_type: bigint
        description: '{{ doc("availability_30") }}'
      - name: availability_60
        data_type: bigint
        description: '{{ doc("availability_60") }}'
      - name: availability_90
        data_type: bigint
        description: '{{ doc("availability_90") }}'
      - name: availability_eoy
        data_type: bigint
        description: '{{ doc("availability_eoy") }}'
      - name: instant_bookable
        data_type: boolean
        description: '{{ doc("instant_bookable") }}'
      - name: is_business_travel_ready
        data_type: boolean
        description: '{{ doc("is_business_travel_ready") }}'
      - name: cancellation_policy
        data_type: string
        description: '{{ doc("cancellation_policy") }}'
      - name: require_guest_profile_picture
        data_type: boolean
        description: '{{ doc("require_guest_profile_picture") }}'
      - name: require_guest_phone_verification
        data_type: boolean
        description: '{{ doc("require_guest_phone_verification") }}'
      - name: requires_license
        data_type: boolean
        description: '{{ doc("requires_license") }}'
      - name: number_of_reviews_l30d
        data_type: bigint
        description: '{{ doc("number_of_reviews_l30d") }}'
      - name: number_of_reviews_ly
        data_type: bigint
        description: '{{ doc("number_of_reviews_ly") }}'
      - name: reviews_per_month
        data_type: decimal(18, 2)
        description: '{{ doc("reviews_per_month") }}'
      - name: estimated_occupancy_l365d
        data_type: bigint
        description: '{{ doc("estimated_occupancy_l365d") }}'
      - name: estimated_revenue_l365d
        data_type: decimal(18, 2)
        description: '{{ doc("estimated_revenue_l365d") }}'
