{{ config(severity='warn') }}

with medians as (
    select * from {{ ref('mart_activity') }}
    where segment = 'city'
)

select
    facts.city,
    facts.scrape_date,
    facts.listing_id,
    facts.price,
    medians.median_price
from {{ ref('fct_listing_scrapes') }} as facts
inner join medians on facts.city = medians.city and facts.scrape_date = medians.scrape_date
where facts.price > 50 * medians.median_price
