"""Decide which records are the same work, and which authors are the same person."""

from collections.abc import Mapping


def same_work(a: Mapping[str, object], b: Mapping[str, object]) -> bool:
    """Whether two records more likely than not describe one work. Clustering is stricter.

    The keys are title, authors (one string or a sequence), venue, year and doi. Any of them may be
    missing or None.
    """
    # Loaded here, so that importing a sibling module does not load the matcher.
    from byline.identity.works.match_record import as_listing, match_record
    from byline.identity.works.pairs import probably_same

    return probably_same(match_record(as_listing(a)), match_record(as_listing(b)))
