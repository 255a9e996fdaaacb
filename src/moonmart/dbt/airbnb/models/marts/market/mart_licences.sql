{{ config(moonmart.settled_by('scrape_date')) }}

with listings as (
    select * from {{ ref('int_market_segments') }}
    where {{ moonmart.is_unsettled('scrape_date') }}
),

shared as (
    select * from {{ ref('mart_shared_licences') }}
)

select
    listings.city,
    listings.scrape_date,
    listings.is_partial,
    listings.segment,
    listings.neighbourhood,
    listings.room_type,
    count(listings.licence_status) > 0 as has_licence_data,
    count(*) as listing_count,
    {%- for status in ['licensed', 'unlicensed', 'exempt', 'pending'] %}
        {{ count_known("listings.licence_status = '" ~ status ~ "'") }} as {{ status ~ '_count' }},
    {%- endfor %}
    {{ moonmart.ratio(
        moonmart.count_where("listings.licence_status = 'unlicensed'"), 'count(listings.licence_status)'
    ) }} as unlicensed_share,
    {{ count_known(
        "listings.licence_status = 'unlicensed' and listings.is_active and listings.is_short_term",
        known='case when listings.licence_status is not null then listings.is_active end'
    ) }} as unlicensed_active_short_term_count,
    {{ count_known('shared.licence_number is not null', known='listings.licence_status') }} as shared_number_count,
    {{ count_known('listings.is_in_register') }} as in_register_count,
    {{ count_known('not listings.is_in_register') }} as not_in_register_count
from listings
left join shared
    on
        listings.city = shared.city
        and listings.scrape_date = shared.scrape_date
        and listings.licence_number = shared.licence_number
group by
    listings.city, listings.scrape_date, listings.is_partial,
    listings.segment, listings.neighbourhood, listings.room_type
