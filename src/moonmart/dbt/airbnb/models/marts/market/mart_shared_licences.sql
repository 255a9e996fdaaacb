{{ config(moonmart.settled_by('scrape_date')) }}

select
    city,
    scrape_date,
    licence_number,
    count(distinct host_id) as host_count,
    count(*) as listing_count,
    {{ dbt.bool_or('is_in_register') }} as is_in_register
from {{ ref('mart_market_listings') }}
where licence_number is not null and {{ moonmart.is_unsettled('scrape_date') }}
group by city, scrape_date, licence_number
having count(distinct host_id) > 1
