"""The features of a pair of match records, and the boosted trees that score them.

`training/same_work.py` rebuilds the model.
"""

from collections.abc import Mapping
from functools import cache

from rapidfuzz import fuzz

from byline.identity.works import agreement, vetoes
from byline.identity.works.agreement import shared_authors
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.title_differences import exchanged, title_changes
from byline.identity.works.titles import is_generic
from byline.identity.works.venues import VenueType, venue_likeness
from byline.learning.model_file import ModelFile
from byline.learning.trees import Tree, score_trees
from byline.names.folding import word_set

MODEL_FILE = ModelFile(__file__, "pair_model.json")


@cache
def _model() -> tuple[float, list[Tree]]:
    stored = MODEL_FILE.read_json()
    return stored["bias"], stored["trees"]


def match_log_odds(features: Mapping[str, float]) -> float:
    """Return the log-odds that a pair with these features is one work."""
    bias, trees = _model()
    # Floats alone are compared twice as fast as mixed types.
    return score_trees(trees, list(map(float, features.values())), bias)


_CITATION_WORDS = word_set(
    "acm annual appear conf conference demo demonstration description group ieee int international "
    "intl journal page pages panel proc proceeding proceedings session tutorial vol volume"
)


def title_features(a: MatchRecord, b: MatchRecord) -> dict[str, float]:
    short, long = sorted((a.title.replace(" ", ""), b.title.replace(" ", "")), key=len)
    fewer, more = sorted((a.title.count(" ") + 1, b.title.count(" ") + 1))
    found = title_changes(a, b)
    extra_words = _unexplained(a, b), _unexplained(b, a)
    unexplained = extra_words[0] + extra_words[1]
    return {
        "title_ratio": fuzz.ratio(short, long),
        "title_partial": fuzz.partial_ratio(short, long),
        "title_token_set": fuzz.token_set_ratio(a.title, b.title),
        "title_token_sort": fuzz.token_sort_ratio(a.title, b.title),
        "title_prefix": fuzz.ratio(short, long[: len(short)]),
        "title_trigrams": trigram_likeness(a.title, b.title),
        "shortest_title": len(short),
        "longest_title": len(long),
        "title_growth": len(b.title) - len(a.title),
        "shared_words": found.shared,
        "unmatched_of_shorter": 1 - found.shared / fewer,
        "unmatched_of_longer": 1 - found.shared / more,
        "replaced_words": sum(len(left + right) for left, right in found.replaced),
        "inserted_words": len(found.inserted),
        "leading_words": sum(word in unexplained for word in found.leading),
        "trailing_words": sum(word in unexplained for word in found.trailing),
        "loose_ends": not found.at_breaks,
        "exchanged": exchanged(found),
        "generic": is_generic(a.title) or is_generic(b.title),
        **printed_features("printed", a.printed, b.printed),
        **_one_title("first", a, b, extra_words[0]),
        **_one_title("second", b, a, extra_words[1]),
    }


def printed_features(name: str, a: str, b: str) -> dict[str, float]:
    """Return plain string scores, which see what normalising a title or authors removes."""
    return {
        f"{name}_ratio": fuzz.ratio(a, b),
        f"{name}_partial": fuzz.partial_ratio(a, b),
        f"{name}_token_set": fuzz.token_set_ratio(a, b),
        f"{name}_token_sort": fuzz.token_sort_ratio(a, b),
        f"{name}_trigrams": trigram_likeness(a, b),
        f"{name}_first_length": len(a),
        f"{name}_second_length": len(b),
        f"{name}_growth": len(b) - len(a),
    }


def trigram_likeness(a: str, b: str) -> float:
    """Return Dice's coefficient over trigrams, which word order hardly changes."""
    if a == b:
        return 1.0
    first, second = _trigrams(f"  {a}  "), _trigrams(f"  {b}  ")
    return 2 * len(first & second) / (len(first) + len(second))


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}


def _one_title(
    side: str, record: MatchRecord, other: MatchRecord, extra_words: list[str]
) -> dict[str, float]:
    words = record.title.split() or [""]
    return {
        f"{side}_unexplained": len(extra_words),
        f"{side}_unexplained_share": len(extra_words) / len(words),
        f"{side}_covered": _covered(record, other),
        f"{side}_opening_found": fuzz.partial_ratio(words[0], other.title),
        f"{side}_closing_found": fuzz.partial_ratio(words[-1], other.title),
        f"{side}_own_numbers": sum(word.isdigit() and word not in other.title for word in words),
        f"{side}_own_tokens": len(set(record.printed.split()) - set(other.printed.split())),
        f"{side}_longest_word": max(map(len, words)),
        f"{side}_breaks": len(record.breaks),
        f"{side}_title_cut": record.title_cut,
    }


def _all_fields(record: MatchRecord) -> str:
    """Join all text fields, since a garbled citation has parts of its title in the others."""
    return "".join((record.title, *record.authors, record.venue)).replace(" ", "")


def _covered(a: MatchRecord, b: MatchRecord) -> float:
    """Return the share of the trigrams of a's title that are anywhere in b."""
    if a.title == b.title:
        return 1.0
    own = _trigrams(a.title.replace(" ", ""))
    return len(own & _trigrams(_all_fields(b))) / max(1, len(own))


def _unexplained(a: MatchRecord, b: MatchRecord) -> list[str]:
    """Return the words of a's title that are not in b and are not typical of citations."""
    if a.title == b.title:
        return []
    text = _all_fields(b) + " ".join(a.authors)
    return [
        word
        for word in a.title.split()
        if len(word) > 2
        and word not in text
        and word not in _CITATION_WORDS
        and not word.isdigit()
        and not (len(word) > 4 and fuzz.partial_ratio(word, text, score_cutoff=80))
    ]


UNKNOWN = -1.0
_FOUND = 80


def author_features(a: MatchRecord, b: MatchRecord) -> dict[str, float]:
    compared = _compared(a, b) if agreement.bylines_comparable(a, b) else _NOT_COMPARED
    return compared | _byline_features("first", a) | _byline_features("second", b)


def _byline_features(side: str, record: MatchRecord) -> dict[str, float]:
    givens = [len(person.partition(" ")[2]) for person in record.authors]
    return {
        f"{side}_authors": len(record.authors),
        f"{side}_authors_cut": record.authors_cut,
        # Citations have initials, and databases whole names.
        f"{side}_longest_given": max(givens, default=UNKNOWN),
    }


def _compared(a: MatchRecord, b: MatchRecord) -> dict[str, float]:
    fewer, more = sorted((len(a.authors), len(b.authors)))
    shared = shared_authors(a, b)
    return {
        "shared_authors": shared,
        "share_of_fewer": shared / fewer,
        "share_of_more": shared / more,
        "unmatched_of_fewer": fewer - shared,
        "same_lead": agreement.similar_names(a.authors[0], b.authors[0]),
        "names_anywhere": agreement.names_found(a, b),
        "family_ratio": fuzz.partial_ratio(
            *(" ".join(sorted(_families(record))) for record in (a, b))
        ),
        "initials_ratio": fuzz.partial_ratio(_initials(a), _initials(b)),
        **printed_features("byline", _printed(a), _printed(b)),
        **_family_names_found("first", a, b),
        **_family_names_found("second", b, a),
    }


def _family_names_found(side: str, record: MatchRecord, other: MatchRecord) -> dict[str, float]:
    """Look for each family name in all the other's fields, however garbled or run together."""
    text = f"{''.join(other.authors).replace(' ', '')} {other.title.replace(' ', '')} {other.venue}"
    families, theirs = _families(record), _families(other)
    scores = [
        100 if name in theirs else fuzz.partial_ratio(name, text) if len(name) > 3 else 0
        for name in families
    ]
    missing = sum(score < _FOUND for score in scores)
    return {
        f"{side}_names_missing": missing,
        f"{side}_names_found": 1 - missing / len(scores),
        f"{side}_lead_found": scores[0],
        f"{side}_best_found": max(scores),
        f"{side}_names_in_title": sum(
            len(name) > 3 and name in other.title and name not in record.title for name in families
        ),
    }


def _families(record: MatchRecord) -> list[str]:
    return [person.partition(" ")[0] for person in record.authors]


def _short_names(record: MatchRecord) -> list[tuple[str, str]]:
    """Return (given, family) pairs. A short given name is kept whole, as it may be initials."""
    parts = [person.partition(" ") for person in record.authors]
    return [(given if len(given) < 4 else given[0], family) for family, _, given in parts]


def _printed(record: MatchRecord) -> str:
    return " , ".join(map(" ".join, _short_names(record)))


def _initials(record: MatchRecord) -> str:
    return "".join(given + family[0] for given, family in _short_names(record))


_SOMEONE = MatchRecord(authors=("someone s",))
_NOT_COMPARED = dict.fromkeys(_compared(_SOMEONE, _SOMEONE), UNKNOWN)


_VETO_FEATURES = (
    vetoes.year_differs,
    vetoes.form_differs,
    vetoes.wording_differs,
    vetoes.byline_differs,
)
_VERDICTS = {False: -1.0, None: 0.0, True: 1.0}


def features(a: MatchRecord, b: MatchRecord) -> dict[str, float]:
    """Return the features of a pair. Every pair has the same names in the same order."""
    verdicts = {veto.__name__: _VERDICTS[veto(a, b)] for veto in _VETO_FEATURES}
    return title_features(a, b) | author_features(a, b) | _venue_and_year_features(a, b) | verdicts


def _venue_and_year_features(a: MatchRecord, b: MatchRecord) -> dict[str, float]:
    dated, venues = a.year and b.year, a.venue and b.venue
    # A preprint's year says little of its paper's.
    if VenueType.PREPRINT in (a.form, b.form):
        dated = dated and a.year == b.year
    gap = 0 if dated and vetoes.online_first(a, b) else b.year - a.year
    words = a.venue.split()
    return {
        "year_gap": abs(gap) if dated else UNKNOWN,
        "second_later": gap if dated else 0,
        "venue_likeness": venue_likeness(a.venue, b.venue) if venues else UNKNOWN,
        "venue_ratio": fuzz.ratio(a.venue, b.venue) if venues else UNKNOWN,
        "venue_overlap": max(venue_likeness(w, b.venue) for w in words) if venues else UNKNOWN,
        **_one_venue("first", a, b),
        **_one_venue("second", b, a),
    }


def _one_venue(side: str, record: MatchRecord, other: MatchRecord) -> dict[str, float]:
    elsewhere = f"{other.title} {other.venue}"
    return {
        f"{side}_venue_length": len(record.venue),
        f"{side}_venue_found": fuzz.partial_ratio(record.venue, elsewhere)
        if record.venue
        else UNKNOWN,
        f"{side}_in_journal": record.form == VenueType.JOURNAL,
        f"{side}_in_conference": record.form == VenueType.CONFERENCE,
    }
