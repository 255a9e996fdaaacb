{{ config(severity='warn') }}

with districts as (
    {%- for column in ['neighbourhood', 'neighbourhood_group'] %}
        select distinct
            city,
            lower({{ column }}) as district
        from {{ ref('fct_listing_scrapes') }}
        {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select
    caps.city,
    caps.district
from {{ ref('stg_night_caps') }} as caps
left join districts on caps.city = districts.city and lower(caps.district) = districts.district
where caps.district is not null and districts.district is null
