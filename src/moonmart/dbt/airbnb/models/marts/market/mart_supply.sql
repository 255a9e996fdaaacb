{{ config(moonmart.settled_by('scrape_date')) }}

select
    city,
    scrape_date,
    is_partial,
    segment,
    neighbourhood,
    room_type,
    count(*) as listing_count,
    {{ count_known('is_active') }} as active_listing_count,
    {{ count_known('is_recently_reviewed') }} as recently_reviewed_count,
    {{ moonmart.count_where('is_entire_home') }} as entire_home_count,
    {{ count_known('is_short_term') }} as short_term_count,
    {{ count_known('not is_short_term') }} as long_stay_count,
    {{ count_known('is_short_term and is_active', known='is_active') }} as active_short_term_count,
    {{ mean_and_median('availability_365', 'availability_365') }}
from {{ ref('int_market_segments') }}
where {{ moonmart.is_unsettled('scrape_date') }}
group by city, scrape_date, is_partial, segment, neighbourhood, room_type
