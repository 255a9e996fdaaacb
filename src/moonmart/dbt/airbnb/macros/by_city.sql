{% materialization by_city, adapter='duckdb' %}
    {#- A table in which a city's rows follow from that city's loads alone. The other cities' rows can then stay. -#}
    {% set existing = load_cached_relation(this) %}
    {% if var('moonmart_scopes', none) is none or existing is none %}
        {{ return(replace_table(existing)) }}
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


{% macro replace_table(existing) %}
    {#- A plain table needs none of the renames and look-ups of dbt's `table`, which take a tenth of a small build. -#}
    {% if pre_hooks or post_hooks or config.get('grants') or config.get('indexes') or config.get('persist_docs')
        or model.constraints or model.columns.values() | selectattr('constraints') | list
        or (existing and not existing.is_table) %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {% call statement('main') %}
        drop table if exists {{ this }};
        {{ create_table_as(false, this, sql) }}
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmacro %}


{% macro is_due(column) %}
    {%- set cities = var('moonmart_scopes', none) %}
    {%- if not cities %}{{ return('true' if cities is none else 'false') }}{% endif %}
    {{- column }} in (
        {%- for city in cities %}'{{ dbt.escape_single_quotes(city) }}'{{ ', ' if not loop.last }}{% endfor -%}
    )
{%- endmacro %}
