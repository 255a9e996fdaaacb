{% macro postgres__value_at_max(value, order) -%}
    (array_agg({{ value }} order by {{ order }} desc))[1]
{%- endmacro %}


{% macro postgres__median(value) -%}
    percentile_cont(0.5) within group (order by cast({{ value }} as double precision))
{%- endmacro %}


{% macro postgres__matches(text, pattern) -%}
    ({{ text }} ~ '{{ pattern }}')
{%- endmacro %}


{% macro postgres__large_fact(date_column, keys) %}
    {{- return({'indexes': [{'columns': keys}, {'columns': [date_column]}]}) -}}
{% endmacro %}


{% macro postgres__utc(moment) -%}
    to_timestamp(extract(epoch from {{ moment }})) at time zone 'UTC'
{%- endmacro %}


{% macro postgres__create_indexes(relation) %}
    {#- dbt calls this for each new table. Without statistics, the next model may join it row by row. -#}
    {% do dbt.default__create_indexes(relation) %}
    {% do run_query('analyze ' ~ relation) %}
{% endmacro %}
