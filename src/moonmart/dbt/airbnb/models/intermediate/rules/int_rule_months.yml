models:
  - name: int_rule_months
    description: >-
      One row per rule, side and month from the rule in which both sides have a complete scrape, with the last such
      scrape.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_rule_months_key
          arguments:
            combination_of_columns: [city, rule, is_regulated, month_number]
          config:
            tags: [development]
