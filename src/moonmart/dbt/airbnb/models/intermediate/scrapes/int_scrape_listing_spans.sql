{%- set tracked = ['price', 'minimum_nights', 'room_type', 'host_id'] -%}

with sightings as (
    select * from {{ ref('int_listing_sightings') }}
),

scrapes as (
    select * from {{ ref('int_scrapes') }}
),

flagged as (
    select
        sightings.city,
        sightings.listing_id,
        sightings.scrape_date,
        sightings.scrape_number,
        sightings.gone_date,
        {%- for column in tracked %}
            sightings.{{ column }},
            scrapes.observed_{{ column }},
        {%- endfor %}
        case when sightings.price is not null then scrapes.currency end as currency
    from sightings
    inner join scrapes on sightings.load_id = scrapes.load_id
),

counted as (
    select
        {%- for column in tracked %}
            {{ observations_so_far('observed_' ~ column, 'listing_id') }} as {{ column }}_observations,
        {%- endfor %}
        flagged.*
    from flagged
)

select
    city,
    listing_id,
    {%- for column in tracked %}
        {{ carried_forward(column, column, 'listing_id') }} as {{ column }},
    {%- endfor %}
    {{ carried_forward('currency', 'price', 'listing_id') }} as currency,
    {{ sighting_span('listing_id') }}
from counted
