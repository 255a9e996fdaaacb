{{ config(moonmart.settled_by('scrape_date')) }}
{%- set bigint = dbt.type_bigint() %}

select
    city,
    scrape_date,
    is_partial,
    segment,
    neighbourhood,
    room_type,
    count(*) as host_count,
    {{ count_known('active_listing_count > 0') }} as active_host_count,
    {{ moonmart.count_where('host_listing_count = 1') }} as single_listing_host_count,
    {{ moonmart.count_where('host_listing_count > 1') }} as multi_listing_host_count,
    cast(sum(listing_count) as {{ bigint }}) as listing_count,
    cast(sum(case when host_listing_count > 1 then listing_count else 0 end) as {{ bigint }}) as multi_listing_count,
    {{ mean_and_median('listing_count', 'listings_per_host') }},
    {{ moonmart.ratio('sum(case when host_rank <= 10 then listing_count end)', 'sum(listing_count)') }} as top_10_share,
    {{ moonmart.ratio('sum(listing_count * listing_count)', 'sum(listing_count) * sum(listing_count)', 6) }}
        as herfindahl_index,
    {{ count_known('is_superhost') }} as superhost_count,
    {{ moonmart.ratio(moonmart.count_where('is_superhost'), 'count(is_superhost)') }} as superhost_share
from {{ ref('int_segment_hosts') }}
where {{ moonmart.is_unsettled('scrape_date') }}
group by city, scrape_date, is_partial, segment, neighbourhood, room_type
