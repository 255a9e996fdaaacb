{{ config(tags=['by_city']) }}

with facts as (
    select
        *,
        cast(scrape_date as {{ moonmart.type_instant() }}) as scraped_at
    from {{ ref('fct_listing_scrapes') }}
)

select
    facts.city,
    facts.scrape_date,
    facts.listing_id
from facts
left join {{ ref('dim_listings_history') }} as history
    on
        facts.city = history.city
        and facts.listing_id = history.listing_id
        and facts.scraped_at >= history.valid_from
        and facts.scraped_at < coalesce(history.valid_to, timestamp '9999-01-01 00:00:00')
where
    history.listing_id is null
    or (facts.price is not null and facts.price is distinct from history.price)
    or (facts.minimum_nights is not null and facts.minimum_nights is distinct from history.minimum_nights)
    or (facts.room_type is not null and facts.room_type is distinct from history.room_type)
    or (facts.host_id is not null and facts.host_id is distinct from history.host_id)
