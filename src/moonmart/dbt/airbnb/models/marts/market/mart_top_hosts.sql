{{ config(moonmart.settled_by('scrape_date')) }}

select
    city,
    scrape_date,
    segment,
    neighbourhood,
    room_type,
    host_rank,
    host_id,
    is_superhost,
    listing_count,
    entire_home_count,
    active_listing_count,
    host_listing_count
from {{ ref('int_segment_hosts') }}
where host_rank <= 10 and {{ moonmart.is_unsettled('scrape_date') }}
