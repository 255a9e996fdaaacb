{{ config(tags=['by_city']) }}

with early as (
    {{ reviews_before_creation() }}
)

select * from early
where review_source <> 'feed'
