{{ config(moonmart.settled_by('decided_date')) }}

with scrapes as (
    select
        load_id,
        city,
        scrape_date,
        scrape_number,
        next_complete_date,
        -- No scrape after this date can change what is said of this one's listings.
        coalesce(next_complete_date, cast('9999-12-31' as date)) as decided_date
    from {{ ref('int_scrapes') }}
),

sightings as (
    select
        scrapes.*,
        listings.listing_id
    from {{ ref('stg_scrape_listings') }} as listings
    inner join scrapes on listings.load_id = scrapes.load_id
),

compared as (
    select
        load_id,
        listing_id,
        {{ gone_date('listing_id') }} as gone_date,
        row_number() over (partition by city, listing_id order by scrape_number) = 1 as is_new,
        coalesce(
            lag(next_complete_date) over (partition by city, listing_id order by scrape_number) < scrape_date, false
        ) as has_returned
    from sightings
)

select
    listings.*,
    scrapes.city,
    scrapes.scrape_date,
    scrapes.scrape_number,
    scrapes.next_complete_date,
    scrapes.decided_date,
    compared.gone_date,
    compared.is_new,
    compared.has_returned
from {{ ref('stg_scrape_listings') }} as listings
inner join scrapes on listings.load_id = scrapes.load_id
inner join compared on listings.load_id = compared.load_id and listings.listing_id = compared.listing_id
where {{ moonmart.is_unsettled('scrapes.decided_date') }}
