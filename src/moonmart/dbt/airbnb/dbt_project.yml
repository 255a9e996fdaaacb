name: airbnb
version: "1.0.0"
require-dbt-version: ">=1.11.0"
profile: airbnb

asset-paths: [assets]
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false
  # A source is not modified just because another target gives it another schema.
  state_modified_compare_more_unrendered_values: true

vars:
  dbt_project_evaluator:
    # It finds these with LIKE, and names a column after what follows the dot, so one pattern serves every namespace.
    primary_key_test_macros: [[dbt.test_unique, dbt.test_not_null], ["%.test_unique_combination_of_columns"]]

# Lets the shared package name the schemas.
dispatch:
  - macro_namespace: dbt
    search_order: [airbnb, moonmart, dbt]

on-run-start:
  - "{{ moonmart.snapshot_sizes(create=true) }}"

on-run-end:
  - "{{ moonmart.store_failing_rows(results, 'airbnb') }}"
  - "{{ moonmart.audit_models(results) }}"
  - "{{ moonmart.audit_run(results) }}"

models:
  airbnb:
    staging:
      +schema: staging
      +snowflake_warehouse: "{{ env_var('DBT_STAGING_WAREHOUSE', target.get('warehouse', '')) }}"
      +materialized: view
    intermediate:
      +schema: intermediate
      +snowflake_warehouse: "{{ env_var('DBT_INTERMEDIATE_WAREHOUSE', target.get('warehouse', '')) }}"
      # A table of which a build need replace only the cities with new loads: see macros/by_city.sql.
      +materialized: &by_city "{{ 'by_city' if target.type == 'duckdb' else 'table' }}"
      # Only these compare one city with another.
      rules: &across_cities
        +materialized: table
        +meta: {scope_column: null}
    marts:
      +schema: marts
      +snowflake_warehouse: "{{ env_var('DBT_MARTS_WAREHOUSE', target.get('warehouse', '')) }}"
      +materialized: *by_city
      +meta: {scope_column: city}
      +access: public
      +contract:
        enforced: true
      rules: *across_cities

seeds:
  airbnb:
    +schema: staging

snapshots:
  airbnb:
    +schema: snapshots

data_tests:
  airbnb:
    +schema: audit

# These name marts, so a project that disables one of those switches them off.
exposures: &dependents
  airbnb:
    +enabled: "{{ (env_var('MOONMART_DEPENDENTS', 'true') == 'true') | as_bool }}"
semantic-models: *dependents
metrics: *dependents
