site_name: moonmart
site_dir: .cache/site
strict: true
# The pages then open from the disk too, with no server.
use_directory_urls: false

theme:
  name: material
  font: false
  features: [navigation.sections, navigation.footer]

plugins: [search]

markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - index.md
  - Guides:
      - guides/city.md
      - guides/policy.md
      - guides/own-files.md
      - guides/own-models.md
      - guides/shared-database.md
      - guides/course.md
  - Reference:
      - reference/commands.md
      - reference/settings.md
      - reference/marts.md
      - reference/files.md
      - reference/report.md
      - reference/workspace.md
      - reference/own-tables.md
      - reference/other-subjects.md
  - Airbnb reference:
      - reference/airbnb.md
      - reference/quality.md
      - reference/metrics.md
      - reference/rules.md
      - reference/sentiment.md
  - dbt reference:
      - reference/dbt.md
      - reference/own-projects.md
      - reference/packages.md
  - Running it for a team:
      - reference/engines.md
      - reference/superset.md
      - reference/scheduling.md
  - For contributors:
      - architecture.md
      - decisions.md
      - performance.md
