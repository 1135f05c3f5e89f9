"""OpenAlex's prices and limits, and the sizes of the batches in which Byline asks."""

PAGE_DOLLARS = 0.0001
"""The price of one page of a filtered list, at any size. A single record is free."""
SEARCH_DOLLARS = 0.001
DAILY_DOLLARS_WITH_KEY = 1.0
DAILY_DOLLARS_WITHOUT_KEY = 0.1

GAP_WITH_KEY_S = 0.04
GAP_WITHOUT_KEY_S = 0.125

PAGE_SIZE = 100
MOST_VALUES_IN_A_FILTER = 100
AUTHORS_IN_A_LIST = 100
"""A list shows this many authors of a work. The work's own record shows `AUTHORS_IN_A_RECORD`."""
AUTHORS_IN_A_RECORD = 5000

PEOPLE_IN_A_BATCH = 50
"""Their profiles take one page, and their works are read as one list."""
MOST_WORKS_IN_A_BATCH = 8000
"""A batch with more is halved, so that it takes little memory and little of a day's budget."""
FEWEST_IDS_FOR_A_PAGE = 5
"""Fewer profiles are fetched one by one, which is free."""

FEWEST_NAMES_FOR_AN_INSTITUTION = 10
"""With this many names at an institution, it is looked up (one search) and its profiles counted
(one page). They are read if their pages cost less than a search for each name."""
NAMES_IN_A_SEARCH = 20
"""Profiles without an institution are sought for this many names at once. An address holds 4 KB."""


def profiles_are_cheaper(profiles: int, names: int) -> bool:
    """Return whether reading an institution's profiles costs less than a search for each name."""
    searches_saved = names - names / NAMES_IN_A_SEARCH
    return profiles / PAGE_SIZE * PAGE_DOLLARS < searches_saved * SEARCH_DOLLARS
