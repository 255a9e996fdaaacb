{{ config(severity='warn') }}

select
    plays.listener,
    artists.artist_name,
    tracks.track_name
from {{ ref('fct_scrobbles') }} as plays
inner join {{ ref('dim_artists') }} as artists on plays.artist_key = artists.artist_key
inner join {{ ref('dim_tracks') }} as tracks on plays.track_key = tracks.track_key
where plays.scrobbled_at is null
