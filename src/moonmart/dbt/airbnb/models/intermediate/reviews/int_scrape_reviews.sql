-- A load can change which scrape has the last word on any of its city's reviews, so the unit of work is the city.
{{ config(
    materialized='incremental',
    incremental_strategy=moonmart.append_strategy(),
    on_schema_change='fail',
    pre_hook="{{ moonmart.delete_unmatched(ref('int_review_cities'), ['city', 'loads_key']) }}",
) }}

with cities as (
    select * from {{ ref('int_review_cities') }}
    {% if is_incremental() %}
        where city not in (select distinct resolved.city from {{ this }} as resolved)
    {% endif %}
),

scrapes as (
    select
        scrapes.*,
        cities.loads_key
    from {{ ref('int_review_scrapes') }} as scrapes
    inner join cities on scrapes.city = cities.city
),

last_sightings as (
    {%- for model, is_last in [('int_dropped_reviews', false), ('stg_scrape_reviews', true)] %}
        select
            scrapes.city,
            scrapes.loads_key,
            reviews.airbnb_review_id,
            reviews.listing_id,
            reviews.review_date,
            reviews.text_key,
            scrapes.scrape_date as last_seen_date
        from {{ ref(model) }} as reviews
        inner join scrapes on reviews.load_id = scrapes.load_id
        where not scrapes.has_summary_reviews and scrapes.next_load_id is {{ 'null' if is_last else 'not null' }}
        {{ 'union all' if not loop.last }}
    {%- endfor %}
),

ranked_forms as (
    select
        *,
        row_number() over (
            partition by city, airbnb_review_id
            order by last_seen_date desc, listing_id asc, review_date asc, text_key asc
        ) as recency
    from last_sightings
    where airbnb_review_id is not null
),

identified as (
    select * from ranked_forms
    where recency = 1
),

-- Summary reviews have only a listing and a date, and two on one day are two reviews.
summary_sightings as (
    select
        scrapes.city,
        scrapes.loads_key,
        scrapes.scrape_date,
        reviews.listing_id,
        reviews.review_date,
        row_number() over (
            partition by reviews.load_id, reviews.listing_id, reviews.review_date order by reviews.listing_id
        ) as number_in_day
    from {{ ref('stg_scrape_reviews') }} as reviews
    inner join scrapes on reviews.load_id = scrapes.load_id
    where scrapes.has_summary_reviews
),

unidentified as (
    select
        city,
        loads_key,
        listing_id,
        review_date,
        text_key,
        row_number() over (partition by city, listing_id, review_date order by text_key) as number_in_day,
        max(last_seen_date) as last_seen_date
    from last_sightings
    where airbnb_review_id is null
    group by city, loads_key, listing_id, review_date, text_key
    union all
    select
        city,
        loads_key,
        listing_id,
        review_date,
        cast(null as {{ dbt.type_bigint() }}) as text_key,
        number_in_day,
        max(scrape_date) as last_seen_date
    from summary_sightings
    group by city, loads_key, listing_id, review_date, number_in_day
),

-- A review without an id counts only where its listing and day have no better record left to stand for it.
surplus as (
    select
        unidentified.*,
        row_number() over (
            partition by
                unidentified.city, unidentified.listing_id, unidentified.review_date, unidentified.number_in_day
            order by unidentified.text_key nulls last
        ) as preference
    from unidentified
    where unidentified.number_in_day > (
        select count(*) from identified
        where {{ moonmart.same_values('identified', 'unidentified', ['city', 'listing_id', 'review_date']) }}
    )
)

select
    city,
    cast(airbnb_review_id as {{ dbt.type_string() }}) as review_id,
    listing_id,
    review_date,
    text_key,
    last_seen_date,
    loads_key
from identified
union all
select
    city,
    {{ moonmart.surrogate_key(['listing_id', 'review_date', 'coalesce(text_key, number_in_day)']) }} as review_id,
    listing_id,
    review_date,
    text_key,
    last_seen_date,
    loads_key
from surplus
where preference = 1
