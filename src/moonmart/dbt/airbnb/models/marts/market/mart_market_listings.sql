{{ config(moonmart.settled_by('scrape_date')) }}

with observations as (
    select * from {{ ref('int_market_observations') }}
    where {{ moonmart.is_unsettled('scrape_date') }}
),

scrapes as (
    select * from {{ ref('dim_scrapes') }}
),

cities as (
    select * from {{ ref('stg_cities') }}
    where not is_feed
),

licences as (
    select * from {{ ref('int_licence_readings') }}
),

caps as (
    select * from {{ ref('int_night_caps_in_force') }}
),

joined as (
    select
        observations.*,
        coalesce(scrapes.is_partial, false) as is_partial,
        -- A few hosts fill in the field even where nobody needs a licence.
        scrapes.licence_coverage > 0
        and coalesce(cities.has_licences, scrapes.licence_coverage >= 0.02) as has_licence_data,
        coalesce(licences.licence_status, 'unlicensed') as licence_status,
        licences.licence_number,
        licences.is_in_register,
        case when observations.room_type = 'Entire home/apt' then caps.night_cap end as night_cap
    from observations
    left join scrapes on observations.city = scrapes.city and observations.scrape_date = scrapes.scrape_date
    left join cities on observations.city = cities.city
    left join licences on observations.city = licences.city and observations.licence = licences.licence
    left join caps
        on
            observations.city = caps.city
            and observations.scrape_date = caps.scrape_date
            and coalesce(observations.neighbourhood, '') = caps.neighbourhood
            and coalesce(observations.neighbourhood_group, '') = caps.neighbourhood_group
)

select
    city,
    scrape_date,
    is_partial,
    listing_id,
    host_id,
    host_is_superhost,
    case when host_id is not null then count(*) over (partition by city, scrape_date, host_id) end
        as host_listing_count,
    neighbourhood,
    neighbourhood_group,
    latitude,
    longitude,
    room_type,
    minimum_nights,
    minimum_nights < 30 as is_short_term,
    price,
    currency,
    availability_365,
    coalesce(reviews_ltm > 0, {{ reviewed_within(365) }}) as is_active,
    {{ reviewed_within(183) }} as is_recently_reviewed,
    estimated_nights,
    estimated_nights_low,
    estimated_nights_high,
    case when has_licence_data then licence_status end as licence_status,
    case when has_licence_data then licence_number end as licence_number,
    case when has_licence_data then is_in_register end as is_in_register,
    night_cap,
    estimated_nights > night_cap as is_estimated_over_cap
from joined
