data_tests:
  - name: listens_add_up
    description: Each play is counted once by artist and, if it has a time, once by session.

  - name: scrobbles_have_a_time
    description: These plays are stamped 1970, so their time is unknown. They count in totals and in no chart of time.
