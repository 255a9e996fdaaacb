models:
  - name: int_dropped_reviews
    description: >-
      The rows of each detailed reviews file whose id the city's next one lacks. These and the city's last file hold
      every review's latest form, so a new scrape is compared with its neighbours alone.
