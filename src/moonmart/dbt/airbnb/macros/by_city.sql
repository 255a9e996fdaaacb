{% materialization by_city, adapter='duckdb' %}
    {#- A table in which a city's rows follow from that city's loads alone. The other cities' rows can then stay. -#}
    {% if var('moonmart_scopes', none) is none or load_cached_relation(this) is none %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {#- DuckDB does not carry a filter into every CTE, so such parents and the list of scrapes are narrowed too. -#}
    {% set query = namespace(text=sql) %}
    {% for id in model.depends_on.nodes | unique
        if graph.nodes[id].config.materialized == 'by_city' or graph.nodes[id].name == 'stg_scrapes' %}
        {% set parent = graph.nodes[id].relation_name %}
        {% set query.text = query.text | replace(parent, '(from ' ~ parent ~ ' where ' ~ is_due('city') ~ ')') %}
    {% endfor %}
    {% call statement('main') %}
        delete from {{ this }} where {{ is_due('city') }};
        insert into {{ this }} by name
        select * from (
            {{ query.text }}
        ) where {{ is_due('city') }}
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this]}) }}
{% endmaterialization %}


{% macro is_due(column) %}
    {%- set cities = var('moonmart_scopes', none) %}
    {%- if not cities %}{{ return('true' if cities is none else 'false') }}{% endif %}
    {{- column }} in (
        {%- for city in cities %}'{{ dbt.escape_single_quotes(city) }}'{{ ', ' if not loop.last }}{% endfor -%}
    )
{%- endmacro %}
