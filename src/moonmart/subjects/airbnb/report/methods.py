"""The paragraphs of the report's last section. docs/reference/metrics.md has the exact rules."""

METHODS = {
    "Scrapes": (
        "A scrape is a copy of Airbnb's public listings that Inside Airbnb made on one date. Its search finds most "
        "listings, and it looks up the others from the scrape before. A scrape is partial if it holds far fewer "
        "listings than the ones before it, and trends leave it out. It has a fault if one of its columns broke, as "
        "when most prices went blank. The broken values count as unknown."
    ),
    "Homes taken": (
        "A home is taken if it is an entire home that could be lived in, is let short-term, and is booked or open for "
        "much of the year. Assumptions, under the first chart, gives the numbers of nights. Bookings are estimated "
        "from reviews, so the count has a low and a high estimate. These show how much the share of guests who leave "
        "a review matters, and are not a confidence interval. Some of these homes, such as holiday houses, would not "
        "be lived in if they were not let."
    ),
    "Changes": (
        "A figure is compared with the scrape nearest to a year before that is complete and has no fault in that "
        "figure. The two are of the same season, unless the figure covers twelve months. It rose or fell only if it "
        "moved by more than it ordinarily does, and its low and high estimates moved the same way. No percentage is "
        "given for under 20 homes or listings."
    ),
    "Maps": (
        "A map shows homes taken in 1,000 dwellings where the dwellings are known, or else homes taken, or else "
        "listings. North is up. The areas with the highest figures are named where there is room. Airbnb moves each "
        "listing by up to 150 m. Without a file of borders, outlines are sketched around groups of five listings or "
        "more, so the smallest neighbourhoods are missing and a border can be far from the true one."
    ),
    "Prices": (
        "The index follows the same listings from scrape to scrape, so it does not move when dearer or cheaper ones "
        "arrive. It starts again at 100 where the currency or the meaning of a price changes, and its two sides "
        "cannot then be compared. Medians and means are of all the listings that have a price, apart from "
        "placeholders that only block bookings."
    ),
    "Nights booked": (
        "Airbnb publishes no bookings. Nights are a listing's reviews, divided by the share of stays that leave one, "
        "times the average stay or the listing's minimum stay if that is longer, up to a most for the year. Revenue "
        "is nights times the listing's median price in that time. Listings that left before a scrape are not counted."
    ),
    "Hosts": (
        "A host is one Airbnb account. It has several listings if it has more than one in the whole city. The top "
        "tenth are the hosts with the most estimated revenue, and their share is given where there are 50 hosts."
    ),
    "Licences": (
        "These are what hosts typed into Airbnb's licence field. A listing gives no licence if the field has neither "
        "a number nor a claim to be exempt or pending. Nothing shows that a number is valid, unless a register is "
        "loaded. Numbers are compared without case, punctuation or leading zeros."
    ),
    "The effect of a rule": (
        "The listings that a rule covers are compared with others, each side against its own level in the months "
        "before the rule. The gap is how far the first side is above or below the second. Its interval allows for "
        "chance among hosts and for the way in which areas drift apart anyway. Six measures are tried, so an effect "
        "is called clear only if it passes a stricter test. Another event that struck one side at the same time "
        "would look the same."
    ),
    "Against a tenant": (
        "A home beats a tenant when its nights, at its typical price less costs, earn more than a year's rent in its "
        "area. The rents and the share of costs were supplied by whoever made this report."
    ),
    "Reviews": (
        "These are all the reviews in any scrape. A month is incomplete if it lacks the reviews of listings that left "
        "after a scrape without a reviews file. After a full moon means dated the day after one, in the city's time "
        "zone. A review is often written days after the stay, and about one city in twenty shows a difference by luck."
    ),
}
