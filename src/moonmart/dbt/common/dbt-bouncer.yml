# The conventions that `moonmart lint` has dbt-bouncer check. It names the manifest and each package in turn.
manifest_checks:
  - name: check_source_description_populated
    description: a source needs a description
  - name: check_macro_description_populated
    description: a macro needs a description
  - name: check_macro_is_used
    description: the macro is never used
    # dbt itself calls these.
    exclude: ^macros/(overrides|by_city)\.sql$
  - name: check_model_description_populated
    description: a model needs a description that states its grain
  - name: check_model_directories
    description: a model belongs under staging, intermediate or marts
    include: ^models
    permitted_sub_directories: [staging, intermediate, marts]
  - name: check_lineage_source_cannot_be_used
    description: only staging calls source()
    exclude: ^models/staging/
  - name: check_model_materialization_permitted
    description: a staging model is a view
    include: ^models/staging/
    permitted_materializations: [view]
  - name: check_model_access
    description: a mart is public
    include: &marts ^models/marts/
    access: public
  - name: check_model_has_contracts_enforced
    description: a mart has an enforced contract
    include: *marts
  - name: check_model_has_unique_test
    description: a mart has a test of its key
    include: *marts
    accepted_uniqueness_tests:
      - unique
      - moonmart.unique_combination_of_columns
      - moonmart.unique_key
      - dbt_utils.unique_combination_of_columns
  - name: check_model_column_description_populated
    description: each column of a mart needs a description
    include: *marts
  - name: check_exposure_has_owner
    description: an exposure needs an owner's name
    required_fields: [name]
  - name: check_semantic_model_based_on_non_public_models
    description: a semantic model reads a mart
