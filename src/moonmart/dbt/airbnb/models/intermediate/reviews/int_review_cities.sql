with scrapes as (
    select * from {{ ref('int_review_scrapes') }}
),

dropped as (
    select
        load_id,
        next_load_id,
        count(*) as review_count
    from {{ ref('int_dropped_reviews') }}
    group by load_id, next_load_id
),

described as (
    select
        scrapes.city,
        scrapes.scrape_date,
        scrapes.load_id
        || cast(scrapes.scrape_date as {{ dbt.type_string() }})
        || cast(coalesce(dropped.review_count, 0) as {{ dbt.type_string() }}) as load_state
    from scrapes
    left join dropped on scrapes.load_id = dropped.load_id and scrapes.next_load_id = dropped.next_load_id
)

select
    city,
    {{ dbt.hash(dbt.listagg('load_state', "','", 'order by scrape_date')) }} as loads_key
from described
group by city
