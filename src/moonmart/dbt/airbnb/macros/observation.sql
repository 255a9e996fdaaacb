{% macro last_observed(column, flag) -%}
    {{ moonmart.value_at_max(column, 'case when ' ~ flag ~ ' then scrape_number else 0 end') }}
{%- endmacro %}


{% macro observations_so_far(flag, entity) -%}
    {{ moonmart.count_where(flag) }} over (
        partition by city, {{ entity }} order by scrape_number rows unbounded preceding
    )
{%- endmacro %}


{% macro carried_forward(column, source, entity) -%}
    {{ moonmart.last_flagged(column, 'observed_' ~ source, source ~ '_observations', 'city, ' ~ entity, 'scrape_number') }}
{%- endmacro %}


{% macro gone_date(entity) -%}
    case
        when lead(scrape_date) over (partition by city, {{ entity }} order by scrape_number) <= next_complete_date
            then null
        else next_complete_date
    end
{%- endmacro %}


{% macro sighting_span(entity) -%}
    scrape_number as span_number,
    cast(scrape_date as {{ moonmart.type_instant() }}) as valid_from,
    cast(
        coalesce(gone_date, lead(scrape_date) over (partition by city, {{ entity }} order by scrape_number))
        as {{ moonmart.type_instant() }}
    ) as valid_to
{%- endmacro %}
