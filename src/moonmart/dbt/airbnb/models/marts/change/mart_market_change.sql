with sightings as (
    select * from {{ ref('int_listing_sightings') }}
),

scrapes as (
    select * from {{ ref('dim_scrapes') }}
),

cities as (
    select * from {{ ref('stg_cities') }}
),

relistings as (
    select * from {{ ref('int_relistings') }}
),

places as (
    select * from {{ ref('int_segments') }}
    where segment = 'neighbourhood_room_type'
),

stays as (
    select
        sightings.city,
        sightings.scrape_date,
        sightings.neighbourhood,
        sightings.room_type,
        sightings.minimum_nights >= cities.short_stay_nights as is_long,
        lag(sightings.minimum_nights) over (
            partition by sightings.city, sightings.listing_id order by sightings.scrape_number
        ) >= cities.short_stay_nights as was_long
    from sightings
    inner join cities on sightings.city = cities.city
    where sightings.minimum_nights is not null
),

events as (
    select
        sightings.city,
        sightings.scrape_date as event_date,
        sightings.neighbourhood,
        sightings.room_type,
        case
            when sightings.has_returned then 'returned'
            when relistings.listing_id is not null then 'relisted'
            else 'new'
        end as event_name
    from sightings
    left join relistings on sightings.city = relistings.city and sightings.listing_id = relistings.listing_id
    where sightings.is_new or sightings.has_returned
    union all
    select
        city,
        gone_date as event_date,
        neighbourhood,
        room_type,
        case when is_last then 'left' else 'absent' end as event_name
    from sightings
    where gone_date is not null
    union all
    select
        city,
        scrape_date as event_date,
        neighbourhood,
        room_type,
        case when is_long then 'lengthened' else 'shortened' end as event_name
    from stays
    where is_long <> was_long
    union all
    -- So that a place where nothing changed has a row of zeros.
    select
        city,
        scrape_date as event_date,
        neighbourhood,
        room_type,
        'none' as event_name
    from places
),

-- Every listing of the first scrape looks new, which is no change.
placed as (
    select
        scrapes.city,
        scrapes.scrape_date,
        scrapes.is_partial,
        coalesce(events.neighbourhood, '(unknown)') as neighbourhood,
        coalesce(events.room_type, '(unknown)') as room_type,
        events.event_name
    from events
    inner join scrapes on events.city = scrapes.city and events.event_date = scrapes.scrape_date
    where scrapes.scrape_number > 1
)

select
    city,
    scrape_date,
    is_partial,
    neighbourhood,
    room_type,
    count(case when event_name in ('new', 'relisted') then 1 end) as new_listings,
    count(case when event_name = 'returned' then 1 end) as returned_listings,
    count(case when event_name in ('left', 'absent') then 1 end) as exited_listings,
    count(case when event_name = 'lengthened' then 1 end) as moved_to_30_nights,
    count(case when event_name = 'shortened' then 1 end) as moved_from_30_nights,
    count(case when event_name = 'left' then 1 end) as lasting_exits,
    count(case when event_name = 'relisted' then 1 end) as relistings
from placed
group by city, scrape_date, is_partial, neighbourhood, room_type
