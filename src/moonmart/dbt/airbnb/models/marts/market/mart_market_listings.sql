with facts as (
    select * from {{ ref('fct_listing_scrapes') }}
),

listings as (
    select * from {{ ref('dim_listings_cleansed') }}
    where first_seen_date is null
),

hosts as (
    select * from {{ ref('dim_hosts_cleansed') }}
),

scrapes as (
    select * from {{ ref('dim_scrapes') }}
),

cities as (
    select * from {{ ref('stg_cities') }}
),

licences as (
    select * from {{ ref('int_licence_statuses') }}
),

caps as (
    select * from {{ ref('int_night_caps_in_force') }}
),

fed as (
    select
        listings.*,
        hosts.is_superhost as host_is_superhost,
        greatest(listings.updated_at, coalesce(hosts.updated_at, listings.updated_at)) as changed_at
    from listings
    left join hosts on listings.city = hosts.city and listings.host_id = hosts.host_id
),

-- The feed has no scrapes, so its current listings stand under the date of its latest change.
feed_dates as (
    select
        city,
        cast(max(changed_at) as date) as scrape_date,
        {{ usual_price('case when is_current then price end') }} as median_price
    from fed
    group by city
),

observations as (
    select
        city,
        scrape_date,
        listing_id,
        host_id,
        host_is_superhost,
        room_type,
        minimum_nights,
        is_short_term,
        price,
        is_price_plausible,
        currency,
        neighbourhood,
        neighbourhood_group,
        latitude,
        longitude,
        availability_365,
        review_count,
        last_review_date,
        reviews_ltm,
        estimated_nights,
        estimated_nights_low,
        estimated_nights_high,
        typical_price,
        publisher_nights,
        is_carried_over
    from facts
    union all
    select
        fed.city,
        feed_dates.scrape_date,
        fed.listing_id,
        fed.host_id,
        fed.host_is_superhost,
        fed.room_type,
        fed.minimum_nights,
        fed.minimum_nights < cities.short_stay_nights as is_short_term,
        fed.price,
        {{ is_plausible('fed.price', 'feed_dates.median_price') }} as is_price_plausible,
        cities.currency,
        null as neighbourhood,
        null as neighbourhood_group,
        null as latitude,
        null as longitude,
        null as availability_365,
        null as review_count,
        null as last_review_date,
        null as reviews_ltm,
        null as estimated_nights,
        null as estimated_nights_low,
        null as estimated_nights_high,
        null as typical_price,
        null as publisher_nights,
        null as is_carried_over
    from fed
    inner join feed_dates on fed.city = feed_dates.city
    inner join cities on fed.city = cities.city
    where fed.is_current
),

joined as (
    select
        observations.*,
        coalesce(scrapes.is_partial, false) as is_partial,
        licences.licence_status,
        licences.licence_number,
        licences.register_status,
        licences.has_shared_number,
        licences.shared_distance_metres,
        licences.exemption_kind,
        caps.night_cap
    from observations
    left join scrapes on observations.city = scrapes.city and observations.scrape_date = scrapes.scrape_date
    left join licences
        on
            observations.city = licences.city
            and observations.scrape_date = licences.scrape_date
            and observations.listing_id = licences.listing_id
    left join caps
        on
            observations.city = caps.city
            and observations.scrape_date = caps.scrape_date
            and observations.listing_id = caps.listing_id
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
    is_short_term,
    price,
    currency,
    availability_365,
    coalesce(reviews_ltm > 0, {{ reviewed_within(365) }}) as is_active,
    {{ reviewed_within(183) }} as is_recently_reviewed,
    estimated_nights,
    estimated_nights_low,
    estimated_nights_high,
    licence_status,
    licence_number,
    register_status = 'current' as is_in_register,
    night_cap,
    estimated_nights > night_cap as is_estimated_over_cap,
    cast(register_status as {{ dbt.type_string() }}) as register_status,
    has_shared_number,
    is_carried_over,
    is_price_plausible,
    typical_price,
    publisher_nights,
    exemption_kind,
    shared_distance_metres
from joined
