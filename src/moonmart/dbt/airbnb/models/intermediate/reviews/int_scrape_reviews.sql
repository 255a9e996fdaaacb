with reviews as (
    select * from {{ ref('stg_scrape_reviews') }}
),

scrapes as (
    select * from {{ ref('int_review_scrapes') }}
),

sightings as (
    select
        scrapes.city,
        scrapes.scrape_date,
        scrapes.has_summary_reviews,
        reviews.airbnb_review_id,
        reviews.listing_id,
        reviews.review_date,
        reviews.reviewer_id,
        reviews.text_key
    from reviews
    inner join scrapes on reviews.load_id = scrapes.load_id
),

last_seen as (
    select
        city,
        airbnb_review_id,
        max(scrape_date) as scrape_date
    from sightings
    where airbnb_review_id is not null and not has_summary_reviews
    group by city, airbnb_review_id
),

-- One scrape may have a review twice, under two listings of its host.
ranked as (
    select
        sightings.*,
        row_number() over (
            partition by sightings.city, sightings.airbnb_review_id
            order by
                sightings.listing_id asc,
                sightings.review_date asc,
                sightings.text_key asc,
                sightings.reviewer_id asc nulls last
        ) as recency
    from sightings
    inner join last_seen
        on
            sightings.city = last_seen.city
            and sightings.airbnb_review_id = last_seen.airbnb_review_id
            and sightings.scrape_date = last_seen.scrape_date
    where not sightings.has_summary_reviews
),

identified as (
    select * from ranked
    where recency = 1
),

-- Summary reviews have only a listing and a date, and two on one day are two reviews.
summary_sightings as (
    select
        city,
        scrape_date,
        listing_id,
        review_date,
        row_number() over (partition by city, scrape_date, listing_id, review_date order by listing_id) as number_in_day
    from sightings
    where has_summary_reviews
),

unidentified as (
    select
        city,
        listing_id,
        review_date,
        max(reviewer_id) as reviewer_id,
        text_key,
        row_number() over (partition by city, listing_id, review_date order by text_key) as number_in_day,
        max(scrape_date) as last_seen_date
    from sightings
    where airbnb_review_id is null and not has_summary_reviews
    group by city, listing_id, review_date, text_key
    union all
    select
        city,
        listing_id,
        review_date,
        cast(null as bigint) as reviewer_id,
        cast(null as bigint) as text_key,
        number_in_day,
        max(scrape_date) as last_seen_date
    from summary_sightings
    group by city, listing_id, review_date, number_in_day
),

-- A review without an id counts only where its listing and day have no better record left to stand for it.
surplus as (
    select
        unidentified.*,
        row_number() over (
            partition by
                unidentified.city, unidentified.listing_id, unidentified.review_date, unidentified.number_in_day
            order by unidentified.text_key nulls last
        ) as preference
    from unidentified
    where unidentified.number_in_day > (
        select count(*) from identified
        where
            identified.city = unidentified.city
            and identified.listing_id = unidentified.listing_id
            and identified.review_date = unidentified.review_date
    )
)

select
    city,
    cast(airbnb_review_id as {{ dbt.type_string() }}) as review_id,
    listing_id,
    review_date,
    reviewer_id,
    text_key,
    scrape_date as last_seen_date
from identified
union all
select
    city,
    {{ moonmart.surrogate_key(['listing_id', 'review_date', 'coalesce(text_key, number_in_day)']) }} as review_id,
    listing_id,
    review_date,
    reviewer_id,
    text_key,
    last_seen_date
from surplus
where preference = 1
