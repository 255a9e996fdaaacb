models:
  - name: int_areas
    description: >-
      One row per city, set of areas and name, with its shape and dwellings. A name that only a table of dwellings has
      is no area.
    data_tests:
      - moonmart.unique_combination_of_columns:
          name: int_areas_key
          arguments:
            combination_of_columns: [city, area_set, area]
          config:
            tags: [development]
