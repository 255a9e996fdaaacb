{{ config(
    materialized='incremental',
    incremental_strategy=moonmart.append_strategy(),
    on_schema_change='fail',
    pre_hook="{{ moonmart.delete_unmatched(ref('int_review_scrapes'), ['load_id', 'next_load_id']) }}",
) }}

with followed as (
    select * from {{ ref('int_review_scrapes') }}
    where not has_summary_reviews and next_load_id is not null
),

pairs as (
    select * from followed
    {% if is_incremental() %}
        where load_id not in (select distinct compared.load_id from {{ this }} as compared)
    {% endif %}
),

earlier as (
    select
        reviews.*,
        pairs.next_load_id
    from {{ ref('stg_scrape_reviews') }} as reviews
    inner join pairs on reviews.load_id = pairs.load_id
),

later as (
    select
        reviews.load_id,
        reviews.airbnb_review_id
    from {{ ref('stg_scrape_reviews') }} as reviews
    inner join pairs on reviews.load_id = pairs.next_load_id
)

select earlier.* from earlier
left join later on earlier.next_load_id = later.load_id and earlier.airbnb_review_id = later.airbnb_review_id
where later.load_id is null
