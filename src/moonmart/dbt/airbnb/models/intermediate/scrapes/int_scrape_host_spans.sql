with sightings as (
    select * from {{ ref('int_host_sightings') }}
),

scrapes as (
    select * from {{ ref('int_scrapes') }}
),

flagged as (
    select
        sightings.*,
        scrapes.observed_is_superhost
    from sightings
    inner join scrapes on sightings.load_id = scrapes.load_id
),

counted as (
    select
        *,
        {{ observations_so_far('observed_is_superhost', 'host_id') }} as is_superhost_observations
    from flagged
)

select
    city,
    host_id,
    {{ carried_forward('is_superhost', 'is_superhost', 'host_id') }} as is_superhost,
    {{ sighting_span('host_id') }}
from counted
