models:
  - name: int_price_changes
    description: One row per pair of scrapes and listing that has a plausible price in both.
    config:
      materialized: view
