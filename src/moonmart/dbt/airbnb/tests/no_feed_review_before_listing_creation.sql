{{ config(severity='warn') }}

with early as (
    {{ reviews_before_creation() }}
)

select * from early
where review_source = 'feed'
