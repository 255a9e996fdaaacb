macros:
  - name: clean_minimum_nights
    description: A minimum stay, with 0 as 1.
  - name: clean_room_type
    description: A room type in its usual spelling. One that is new is kept as it is.
  - name: is_known_room_type
    description: Whether a cleaned room type is one of the publisher's four.
  - name: parse_price
    description: The amount in a text such as `$1,200.00`. Null if it is not such a text.
  - name: parse_flag
    description: The boolean in a text such as `t` or `false`.
  - name: gone_date
    description: 'A window: the complete scrape that lacks the entity before it is next seen, or null.'
  - name: estimated_nights
    description: The nights booked in a year, from the columns that hold the review rate and the length of a stay.
  - name: feed_snapshot_config
    description: >-
      The configuration that both feed snapshots share, for the strategy in the variable `feed_snapshot_strategy`.
  - name: feed_stamps
    description: >-
      A feed snapshot's time columns. `changed_at` is never null, and `captured_at` puts a key's rows in order.
  - name: reviews_before_creation
    description: A query for the reviews that are older than their listing.
  - name: mean_of
    description: 'An aggregate: the mean as a decimal, the same on every engine.'
  - name: median_of
    description: 'An aggregate: the exact median, to two places.'
  - name: with_empty_segments
    description: >-
      A query for the rows of the CTE `figures`, and one more for each segment that `grid` (`int_segments`) marks as
      empty. In such a row the columns in `copies` have the whole city's value, those in `zeros` are 0 unless the
      city's value is null, and those in `nulls` are null.
  - name: is_plausible
    description: Whether a price is a real one, and no placeholder that blocks bookings.
  - name: reviewed_within
    description: >-
      Whether the last review is at most this many days before the scrape. Null where the file does not say.
  - name: cast
    description: dbt's `cast`, with which it checks a contract, for types that BigQuery's would refuse.
  - name: snapshot_hash_arguments
    description: The id of a snapshot's row. Unlike dbt's, it lets a deleted row come back unchanged.
  - name: snapshot_get_time
    description: The time at which a snapshot ends a deleted row. Unlike dbt's, it is UTC in any session.
  - name: load_csv_rows
    description: dbt's loading of a seed. On dbt 2 it finds a package's seeds, which dbt itself looks for in the wrong place.
  - name: as_text
    description: A whole number of any numeric type as text, without decimals.
  - name: or_feed_city
    description: >-
      The source of cities or, without its table, one row for the feed's, from the variables `feed_city`,
      `feed_time_zone` and `feed_currency` and the settings' defaults.
  - name: is_dedicated
    description: Whether a listing is a dedicated home, by the estimate of nights in the named column.
  - name: replace_table
    description: Builds all of a `by_city` model in one transaction, or leaves it to dbt if it has hooks or the like.
  - name: materialization_by_city_duckdb
    description: A table. If it exists, only the rows of the cities that are due are replaced.
  - name: is_due
    description: >-
      Whether the city in this column is to be built: any city, unless moonmart has listed those with new loads in
      the variable `moonmart_scopes`.
  - name: get_test_sql
    description: dbt's query for a test. One with the tag `by_city` looks only at the cities that are due.
  - name: usual_price
    description: 'An aggregate: the median price, without the nines that hosts enter to block bookings.'
  - name: checked_amount
    description: A sighting's value in the column that the row of `checked_columns` names.
  - name: unless_broken
    description: A value, or null if its column has a fault that it is part of.
  - name: is_in_use
    description: Whether the publisher's search found a listing, and it was reviewed in the 60 days before the scrape.
