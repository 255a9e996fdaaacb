"""Inside Airbnb's scrapes, and a feed of listings, hosts and reviews."""

from moonmart.subjects.options import Option, iso_date

OPTIONS = (
    Option("city", "the city, if the files' paths do not give it.", selects="scope"),
    Option("date", "the scrape's date.", metavar="YYYY-MM-DD", parse=iso_date, selects="date"),
    Option(
        "areas", "a name such as wards, if the files hold your own areas or their dwellings or rents.", metavar="SET"
    ),
    Option("area_name", "the property or column that names each area.", metavar="FIELD"),
    Option("layer", "the layer with the areas, in a file that has several.", metavar="NAME"),
    Option("host_names", "show the largest hosts by name instead of by id.", bool, command="report"),
)
