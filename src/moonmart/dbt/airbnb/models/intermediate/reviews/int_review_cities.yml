models:
  - name: int_review_cities
    description: >-
      One row per city that has reviews. `loads_key` changes whenever the city's set of review loads does, and again
      when `int_dropped_reviews` catches up with it after a selection that left that model out.
