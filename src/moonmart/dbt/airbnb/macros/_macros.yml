macros:
  - name: clean_name
    description: A name without the spaces around it, or null if nothing is left.
  - name: clean_minimum_nights
    description: A minimum stay, with 0 as 1.
  - name: clean_room_type
    description: A room type in its usual spelling. One that is new is kept as it is.
  - name: parse_price
    description: The amount in a text such as `$1,200.00`. Null if it is 0 or not such a text.
  - name: parse_flag
    description: The boolean in a text such as `t` or `false`.
  - name: last_observed
    description: >-
      An aggregate: a column's value in the latest scrape for which `flag` is true, even if that value is null.
  - name: observations_so_far
    description: 'A window: how many of an entity''s sightings, up to this one, had `flag` true.'
  - name: carried_forward
    description: >-
      A window: a column's value at the latest sighting that observed the column `source`. It reads the flag
      `observed_SOURCE`, and its `observations_so_far` as `SOURCE_observations`.
  - name: gone_date
    description: 'A window: the complete scrape that lacks the entity before it is next seen, or null.'
  - name: sighting_span
    description: >-
      The columns `span_number`, `valid_from` and `valid_to` for a sighting, which holds until the next one or
      until the entity is gone.
  - name: estimated_nights
    description: Inside Airbnb's estimate of nights booked, at the review rate in the named column.
  - name: feed_snapshot_config
    description: >-
      The configuration that both feed snapshots share, for the strategy in the variable `feed_snapshot_strategy`.
  - name: feed_stamps
    description: >-
      A feed snapshot's time columns. `changed_at` is never null, and `captured_at` puts a key's rows in order.
  - name: reviews_before_creation
    description: A query for the reviews that are older than their listing.
  - name: segment_columns
    description: >-
      The columns `segment`, `neighbourhood` and `room_type` for listings cross-joined to `int_segments` as `segments`.
  - name: count_known
    description: >-
      An aggregate: the rows for which `flag` is true, or null if no row says. Unknown must not read as zero.
  - name: mean_and_median
    description: The aggregates `mean_NAME` and `median_NAME`, to two places.
  - name: band
    description: The number of the band, among those with these upper bounds, that a value falls in.
  - name: band_label
    description: A band's range, such as `4-6`.
  - name: licence_number
    description: >-
      A licence's number in capitals, without punctuation or leading zeros. Null if the text has no digit.
  - name: licence_status
    description: '`licensed`, `unlicensed`, `exempt` or `pending`, from the text that the host entered.'
  - name: reviewed_within
    description: >-
      Whether the last review is at most this many days before the scrape. Null where the file does not say.
  - name: wilson_bound
    description: The lower (`-`) or upper (`+`) end of Wilson's 95% interval for a share.
