{{ config(moonmart.settled_by('scrape_date')) }}

with listings as (
    select * from {{ ref('int_market_segments') }}
    where {{ moonmart.is_unsettled('scrape_date') }}
),

scrapes as (
    select * from {{ ref('dim_scrapes') }}
),

summed as (
    select
        city,
        scrape_date,
        is_partial,
        segment,
        neighbourhood,
        room_type,
        currency,
        count(*) as listing_count,
        {{ count_known('is_active') }} as active_listing_count,
        {%- for measure, expression in [
            ('price', 'price'), ('nights', 'estimated_nights'), ('revenue', 'estimated_nights * price')
        ] %}
            {{ mean_and_median(expression, measure) }},
            {{ mean_and_median('case when is_active then ' ~ expression ~ ' end', 'active_' ~ measure) }},
        {%- endfor %}
        {%- for estimate in ['', '_low', '_high'] %}
            cast(sum({{ 'estimated_nights' ~ estimate }}) as {{ dbt.type_bigint() }})
                as {{ 'estimated_nights' ~ estimate }},
            cast(sum({{ 'estimated_nights' ~ estimate }} * price) as {{ moonmart.type_decimal(24, 2) }})
                as {{ 'estimated_revenue' ~ estimate }},
        {%- endfor %}
        count(price) as priced_listing_count
    from listings
    group by city, scrape_date, is_partial, segment, neighbourhood, room_type, currency
)

select
    summed.*,
    coalesce(scrapes.price_basis, 'nightly') as price_basis
from summed
left join scrapes on summed.city = scrapes.city and summed.scrape_date = scrapes.scrape_date
