{{ config(severity='warn') }}

{%- set tables = {
    'listing': ['listing_name', 'room_type', 'minimum_nights', 'host_id', 'price'],
    'host': ['host_name', 'is_superhost'],
} -%}

{% for entity, columns in tables.items() %}
    select
        '{{ entity }}' as entity,
        fed.{{ entity }}_id as id,
        fed.updated_at,
        kept.updated_at as kept_updated_at
    from {{ ref('stg_feed_' ~ entity ~ 's') }} as fed
    inner join {{ ref('int_feed_' ~ entity ~ '_spans') }} as kept
        on fed.{{ entity }}_id = kept.{{ entity }}_id and kept.is_latest
    where
        {%- for column in columns %}
            fed.{{ column }} is distinct from kept.{{ column }} or
        {%- endfor %}
        {% if var('feed_snapshot_strategy', 'timestamp') == 'timestamp' %}
            fed.updated_at < kept.updated_at
        {% else %}
            false
        {% endif %}
    {{ 'union all' if not loop.last }}
{% endfor %}
