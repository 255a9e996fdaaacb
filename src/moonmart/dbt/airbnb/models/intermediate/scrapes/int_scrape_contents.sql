{{ config(materialized='ephemeral') }}

{%- set optional_columns = [
    'listing_name', 'host_id', 'host_name', 'is_superhost', 'neighbourhood', 'neighbourhood_group', 'latitude',
    'property_type', 'room_type', 'accommodates', 'price', 'minimum_nights',
] %}

select
    load_id,
    {%- for column in optional_columns %}
        count({{ column }}) > 0 as observed_{{ column }},
    {%- endfor %}
    {{ dbt.bool_or('lists_amenities') }} as observed_has_air_conditioning,
    count(*) as listing_count,
    count(price) as priced_count,
    count(licence) as licence_count,
    -- Ratings ran to 100 until the end of 2020.
    case when max(rating) > 5 then 20 else 1 end as rating_divisor
from {{ ref('stg_scrape_listings') }}
group by load_id
