{{ config(moonmart.settled_by('scrape_date')) }}

with hosts as (
    select
        city,
        scrape_date,
        is_partial,
        segment,
        neighbourhood,
        room_type,
        host_id,
        max(host_listing_count) as host_listing_count,
        {{ dbt.bool_or('host_is_superhost') }} as is_superhost,
        count(*) as listing_count,
        {{ moonmart.count_where('is_entire_home') }} as entire_home_count,
        {{ count_known('is_active') }} as active_listing_count
    from {{ ref('int_market_segments') }}
    where host_id is not null and {{ moonmart.is_unsettled('scrape_date') }}
    group by city, scrape_date, is_partial, segment, neighbourhood, room_type, host_id
)

select
    *,
    row_number() over (
        partition by city, scrape_date, segment, neighbourhood, room_type order by listing_count desc, host_id asc
    ) as host_rank
from hosts
