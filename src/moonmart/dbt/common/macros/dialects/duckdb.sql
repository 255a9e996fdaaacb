{% macro duckdb__last_flagged(value, flag, counter, partition, order) -%}
    {#- One sort serves every column, where the counters would need one each. -#}
    arg_max_null({{ value }}, case when {{ flag }} then {{ order }} else 0 end) over (
        partition by {{ partition }} order by {{ order }} rows unbounded preceding
    )
{%- endmacro %}


{% macro duckdb__fill_in_place(wanted, keys, column) %}
    {% if is_incremental() %}
        update {{ this }} as built
        set {{ column }} = wanted.{{ column }}
        from {{ wanted }} as wanted
        where
            {{ moonmart.same_values('wanted', 'built', keys) }}
            and built.{{ column }} is null and wanted.{{ column }} is not null
    {% endif %}
{% endmacro %}


{% macro duckdb__settled_by(date_column) %}
    {{- return({
        'materialized': 'incremental',
        'incremental_strategy': 'append',
        'on_schema_change': 'fail',
        'pre_hook': "{{ moonmart.delete_unsettled('" ~ date_column ~ "') }}",
    }) -}}
{% endmacro %}
