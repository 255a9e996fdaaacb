{{ config(moonmart.settled_by('scrape_date')) }}

-- Leaving out the scrapes without prices is what bridges them.
with priced_scrapes as (
    select
        city,
        scrape_date,
        price_basis,
        currency,
        lag(scrape_date) over (partition by city order by scrape_date) as previous_date,
        lag(price_basis) over (partition by city order by scrape_date) as previous_basis,
        lag(currency) over (partition by city order by scrape_date) as previous_currency
    from {{ ref('dim_scrapes') }}
    where not is_partial and price_basis <> 'none'
),

facts as (
    select * from {{ ref('fct_listing_scrapes') }}
),

matched as (
    select
        later.city,
        later.scrape_date,
        priced_scrapes.previous_date,
        {{ segment_columns('later') }},
        cast(later.price as {{ moonmart.type_double() }}) / cast(earlier.price as {{ moonmart.type_double() }})
            as price_ratio
    from priced_scrapes
    inner join facts as later on priced_scrapes.city = later.city and priced_scrapes.scrape_date = later.scrape_date
    inner join facts as earlier
        on
            later.city = earlier.city
            and later.listing_id = earlier.listing_id
            and priced_scrapes.previous_date = earlier.scrape_date
    cross join {{ ref('int_segments') }} as segments
    where
        {{ moonmart.is_unsettled('later.scrape_date') }}
        and priced_scrapes.price_basis = priced_scrapes.previous_basis
        and priced_scrapes.price_basis <> 'unknown'
        and priced_scrapes.currency is not distinct from priced_scrapes.previous_currency
        -- A tenfold change is a placeholder, such as 9,999 to block bookings, and no price.
        and later.price < earlier.price * 10
        and later.price * 10 > earlier.price
)

select
    city,
    scrape_date,
    previous_date,
    segment,
    neighbourhood,
    room_type,
    count(*) as matched_listing_count,
    -- Decimals add up the same in any order. Floating-point numbers do not.
    {{ moonmart.ratio('sum(' ~ moonmart.rounded('ln(price_ratio)', 9) ~ ')', 'count(*)', 9) }} as mean_log_ratio,
    {{ moonmart.median('price_ratio') }} as median_ratio
from matched
group by city, scrape_date, previous_date, segment, neighbourhood, room_type
