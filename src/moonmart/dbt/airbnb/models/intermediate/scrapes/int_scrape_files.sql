with files as (
    select * from {{ ref('stg_scrapes') }}
),

listings as (
    select * from {{ ref('stg_scrape_listings') }}
),

reviews as (
    select * from {{ ref('stg_scrape_reviews') }}
),

calendar_months as (
    select * from {{ ref('stg_scrape_calendar_months') }}
),

reviewed as (
    select
        load_id,
        listing_id,
        max(review_date) as latest_date,
        max(max(review_date)) over (partition by load_id) as file_end_date
    from reviews
    where load_id in (select files.reviews_load_id from files)
    group by load_id, listing_id
),

calendars as (
    select
        load_id,
        listing_id,
        min(first_date) as first_date
    from calendar_months
    where load_id in (select files.calendar_load_id from files)
    group by load_id, listing_id
),

spans as (
    select
        files.listings_load_id,
        files.reviews_load_id,
        files.calendar_load_id,
        count(*) as listing_count,
        coalesce(min(listings.last_scraped_date), files.scrape_date) as start_date,
        greatest(
            files.scrape_date,
            coalesce(max(listings.last_scraped_date), max(listings.last_review_date), files.scrape_date)
        ) as end_date
    from files
    inner join listings on files.listings_load_id = listings.load_id
    group by files.listings_load_id, files.reviews_load_id, files.calendar_load_id, files.scrape_date
),

-- Each verdict rests on at least five listings, since fewer may disagree by chance.
review_verdicts as (
    select
        reviewed.load_id,
        case
            when count(listings.listing_id) = 0 and least(count(*), spans.listing_count) >= 5 then 'another city'
            when count(case when reviewed.latest_date > {{ moonmart.add_days('spans.end_date', 7) }} then 1 end) >= 5
                then 'a later scrape'
            when
                count(
                    case
                        when listings.last_review_date > {{ moonmart.add_days('reviewed.file_end_date', 3) }} then 1
                    end
                ) >= 5
                then 'an earlier scrape'
        end as belongs_to
    from reviewed
    inner join spans on reviewed.load_id = spans.reviews_load_id
    left join listings on spans.listings_load_id = listings.load_id and reviewed.listing_id = listings.listing_id
    group by reviewed.load_id, spans.listing_count
),

calendar_verdicts as (
    select
        calendars.load_id,
        case
            when count(listings.listing_id) = 0 and spans.listing_count >= 5 then 'another city'
            when min(calendars.first_date) > {{ moonmart.add_days('spans.start_date', 20) }} then 'a later scrape'
            when min(calendars.first_date) < {{ moonmart.add_days('spans.start_date', -20) }} then 'an earlier scrape'
        end as belongs_to
    from calendars
    inner join spans on calendars.load_id = spans.calendar_load_id
    left join listings on spans.listings_load_id = listings.load_id and calendars.listing_id = listings.listing_id
    group by calendars.load_id, spans.listing_count, spans.start_date
    having count(*) >= 5
)

select
    files.city,
    files.scrape_date,
    files.listings_load_id,
    files.has_summary_reviews,
    case when review_verdicts.belongs_to is null then files.reviews_load_id end as reviews_load_id,
    case when calendar_verdicts.belongs_to is null then files.calendar_load_id end as calendar_load_id,
    review_verdicts.belongs_to as reviews_belong_to,
    calendar_verdicts.belongs_to as calendar_belongs_to
from files
left join review_verdicts on files.reviews_load_id = review_verdicts.load_id
left join calendar_verdicts on files.calendar_load_id = calendar_verdicts.load_id
