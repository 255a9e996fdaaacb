{{ config(tags=['by_city']) }}

with kept as (
    select
        city,
        -- An id that moonmart made is a hash of 32 characters. Airbnb's are numbers, which compare far faster.
        cast(case when length(review_id) < 32 then review_id end as bigint) as airbnb_review_id
    from {{ ref('fct_reviews') }}
)

select
    scrapes.city,
    scrapes.scrape_date,
    seen.airbnb_review_id
from {{ ref('stg_scrape_reviews') }} as seen
inner join {{ ref('int_scrape_files') }} as scrapes on seen.load_id = scrapes.reviews_load_id
left join kept on scrapes.city = kept.city and seen.airbnb_review_id = kept.airbnb_review_id
where seen.airbnb_review_id is not null and kept.city is null
