"""Which records are one work, and which authors are one person."""

from collections.abc import Mapping

__all__ = ["same_work"]


def same_work(a: Mapping[str, object], b: Mapping[str, object]) -> bool:
    """Whether two records describe one work.

    The keys are title, authors (one string or a sequence), venue, year and doi. Any of them may
    be missing or None. This is the likelier answer; clustering asks for more before it merges.
    """
    # Loaded here, so that importing a sibling module does not load the matcher.
    from byline.identity.works.match_record import as_listing, match_record
    from byline.identity.works.pairs import probably_same

    return probably_same(match_record(as_listing(a)), match_record(as_listing(b)))
