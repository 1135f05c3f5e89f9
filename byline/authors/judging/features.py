"""Describe a proposed list by numbers, from which the model judges it."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from byline.authors.candidates import CandidateGroup, CandidateList, Doubt
from byline.authors.entries import PrintedTitle
from byline.authors.extraction import ExtractionMethod
from byline.authors.judging.surroundings import Features, irregularity, placement, unexplained_text
from byline.authors.search import PageSearch
from byline.authors.seeds import Seed
from byline.authors.wording import items
from byline.authors.wording.omissions import Omission
from byline.identity.affiliations import is_known_institution
from byline.identity.affiliations.gazetteer import Fact, look_up
from byline.names.author_lists.reader import read_byline
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES, in_east_asian_script
from byline.names.folding import words
from byline.names.name_parts import is_family, is_given, may_be_given
from byline.names.parsing import PARTICLES


class Feature(NamedTuple):
    """How a higher value may move each of the two chances: up (1), down (-1) or either way (0).

    `None` keeps the feature out of that chance. `warning` tells the user of a risk.
    """

    right: int | None
    whole: int | None
    warning: str = ""


_ELSEWHERE = "it may belong to another paper"
_TWO_PAPERS = "the page lists more than one paper that could be this one"
_STRANGER = "one of its names may not be an author"
_MORE = "more authors may follow it"
_DISPUTED = "the page also gives a different list"
FEATURES = {
    "own_page": Feature(0, 0),
    "beyond_seeds": Feature(None, 1),
    "printed_copies": Feature(1, 1),
    "metadata_copies": Feature(1, 1),
    "is_confirmed": Feature(1, 1),
    "has_stated_count": Feature(1, 1),
    "has_and": Feature(1, 1),
    "is_closed": Feature(1, 1),
    "is_labelled": Feature(1, 1),
    "no_title": Feature(-1, -1, "no title was given to tell it from other papers' lists"),
    "distance": Feature(-1, -1),
    "away_from_title": Feature(-1, -1, "it does not stand beside the title"),
    "other_entry": Feature(-1, -1, _ELSEWHERE),
    "divided": Feature(-1, -1, _ELSEWHERE),
    "wrong_side": Feature(-1, -1, _ELSEWHERE),
    "contested": Feature(-1, -1, "the lists before and after the title could each be its own"),
    "title_above": Feature(-1, -1, _ELSEWHERE),
    "title_below": Feature(-1, -1, _ELSEWHERE),
    "in_sentence": Feature(-1, -1, _ELSEWHERE),
    "other_title": Feature(-1, -1, _ELSEWHERE),
    "among_other_papers": Feature(-1, -1, _ELSEWHERE),
    "page_owner": Feature(-1, -1, "it is a heading above the title, and may name the page's owner"),
    "set_aside": Feature(-1, -1, "its label says that it is not the whole byline"),
    "unknown_label": Feature(None, -1, "its label does not say that these are the authors"),
    "contact_beside": Feature(None, -1, "it may name only the corresponding author"),
    "weakest_name": Feature(-1, None, _STRANGER),
    "weakest_of_last": Feature(-1, None, _STRANGER),
    "place_name": Feature(-1, None, "one of its names is also that of a place or a university"),
    "odd_style": Feature(-1, None, _STRANGER),
    "merged_names": Feature(-1, -1, "two of its names may have run together"),
    "family_inside": Feature(-1, -1, "two of its names may have run together"),
    "long_name": Feature(-1, -1, "two of its names may have run together"),
    "repeated_names": Feature(-1, None, "its names are repeated"),
    "odd_markup": Feature(-1, None, _STRANGER),
    "odd_gap": Feature(-1, -1, _STRANGER),
    "marked_as_other": Feature(-1, None, _STRANGER),
    "stranger": Feature(-1, None, _STRANGER),
    "close_call": Feature(-1, -1, "one item may or may not be an author"),
    "missed_name": Feature(None, -1, "a name in or beside it was not read"),
    "other_order": Feature(-1, -1, "the page's metadata has the seeds in another order"),
    "weak_source": Feature(None, -1, "its one source seldom names all the authors"),
    "button": Feature(None, -1, "a button offers more authors"),
    "dots": Feature(None, -1, "an ellipsis may stand for more authors"),
    "dots_inside": Feature(None, -1, "an ellipsis may stand for more authors"),
    "words_after": Feature(None, -1, "the words after it may say that there are more authors"),
    "name_after": Feature(None, -1, _MORE),
    "name_after_stop": Feature(None, -1, _MORE),
    "number_after": Feature(None, -1, "the number after it may count more authors"),
    "notice_after": Feature(None, -1, "the page says that the whole list is elsewhere"),
    "name_below": Feature(None, -1, _MORE),
    "stranger_below": Feature(None, -1, _MORE),
    "longer_printed": Feature(None, -1, _DISPUTED),
    "longer_reading": Feature(None, -1, _MORE),
    "longer_metadata": Feature(None, -1, _DISPUTED),
    "longer_elsewhere": Feature(None, -1, _DISPUTED),
    "shorter_rival": Feature(-1, None, _DISPUTED),
    "different_rival": Feature(-1, -1, _DISPUTED),
    "confirmed_rival": Feature(-1, -1, _DISPUTED),
    "added_subtitle": Feature(-1, -1, "the page adds a subtitle, so it may be another paper's"),
    "two_entries": Feature(-1, -1, _TWO_PAPERS),
    "two_titled_entries": Feature(-1, -1, _TWO_PAPERS),
    "completes_cut_by_one": Feature(None, -1, _DISPUTED),
}
UNLESS_CONFIRMED = ("other_title", "unknown_label", "stranger_below", "place_name", "family_inside")
"""Risks that a tidy list cannot outweigh. Only metadata that gives the same list removes them."""
_LONGEST_HAN_NAME = 6
_SURE_PERSON = 3.5
_BETWEEN_INITIALS = re.compile(r"\b[A-Z]\.? [A-Z]\w+ [A-Z]\b")
_RUN_TOGETHER = re.compile(r" \w*[^\W\dA-Z]{2}(?<!Mac)(?<!Van)(?<!Del)(?:[A-Z](?:\.|\w+ |$))")

_SHORT_JOIN = re.compile(r"(?<= [A-Z][a-z])(?=[A-Z][a-z]+ )")


def describe(search: PageSearch, group: CandidateGroup) -> Features:
    """Return the group's features. One that is left out is 0."""
    copies, seeds = group.independent_copies, len(search.seeds.people)
    lead = min(group.copies, key=lambda c: (not c.is_placed, bool(c.source), bool(c.doubts)))
    is_cut = not any(copy.is_placed for copy in copies)
    omission = max((copy.omission or 0 for copy in group.copies if copy.is_placed), default=0)
    sources = sum(bool(copy.source) and not copy.doubts for copy in copies)
    found: Features = {
        "own_page": search.own_page,
        "no_title": search.title is None,
        "beyond_seeds": max(0, min(len(group) - seeds, 2)),
        "printed_copies": min(sum(not copy.source for copy in copies), 3),
        "metadata_copies": min(sources, 2),
        "is_confirmed": group.is_confirmed,
        "has_stated_count": any(copy.has_stated_count for copy in group.copies),
        "has_and": lead.has_and,
        "is_closed": any(c.closed or c.method is ExtractionMethod.XPR for c in group.printed),
        "button": is_cut and omission == Omission.TOGGLE,
        "dots": omission >= Omission.DOTS,
        "added_subtitle": _has_added_subtitle(search, group),
    }
    found |= {doubt.name.lower(): doubt in lead.doubts for doubt in Doubt}
    found |= _names(group, search.seeds.people) | _rivals(search, group, lead)
    if (location := lead.location) is not None:
        found |= placement(location, lead) | irregularity(location.page, lead)
        found |= unexplained_text(location, lead)
        found |= {"completes_cut_by_one": 0} if found["is_labelled"] else {}
    if any(copy.source for copy in group.copies):
        return found | dict.fromkeys(UNLESS_CONFIRMED, 0)
    return found | {"family_inside": 0} if found["has_stated_count"] else found


def _has_added_subtitle(search: PageSearch, group: CandidateGroup) -> bool:
    """Whether the page adds a subtitle, and too few seeds show that the source only dropped it."""
    if search.title is None or (search.own_page and search.seeds.identify(group.best().names)):
        return False
    titles = [title.with_rest(copy) for copy in group.printed if (title := _title_of(copy))]
    titles += search.tags.paper_titles() if search.own_page else ()
    return bool(titles) and all(map(search.title.is_main_title_of, titles))


def _title_of(copy: CandidateList) -> PrintedTitle | None:
    return PrintedTitle(copy.location.page, copy.title) if copy.location and copy.title else None


def _names(group: CandidateGroup, seeds: list[Seed]) -> Features:
    """Measure how unlike people the names are. Those that match the seeds are known to be."""
    names = group.best().names
    new = names[len(seeds) :] if len(names) < 100 else names[-100:]
    if not new:
        return {}
    weakness = list(map(_weakness, new))
    name, times = Counter(names).most_common(1)[0]
    is_rare = times > 2 and "." not in name and EAST_ASIAN_FAMILY_NAMES.isdisjoint(words(name))
    styles = [_style(name) for name in names[-8:]]
    families = {seed.family[-1] for seed in seeds}
    long = list(filter(_may_be_two, names)) if len(names) < 30 else []
    unseeded = (name for name in long if families.isdisjoint(words(name)[-1:]))
    has_and = any(copy.has_and for copy in group.copies)
    return {
        "place_name": any(map(_is_place, new[-3 : -1 if has_and else None])),
        "family_inside": any(map(_has_family_inside, unseeded)),
        "weakest_name": max(weakness) if len(names) < 30 else 0,
        "weakest_of_last": max(weakness[-2:]),
        "odd_style": len(set(styles[:-1])) == 1 != len(set(styles)) and min(len(styles) - 1, 3),
        "merged_names": any(_RUN_TOGETHER.search(name) for name in names if not name.isupper())
        or (len(names) < 30 and any(map(_is_two_names, new))),
        "long_name": bool(long),
        "repeated_names": (len(names) > 5 and 2 * len(set(names)) <= len(names))
        or (is_rare and times > len(names) / 10),
    }


def _weakness(name: str) -> float:
    """The name model marks down a single word, and known names that are also common words."""
    if (odds := items.likeness(name)) >= 3:
        return 0.0
    first, *rest = " ".join(name.split(",")[::-1]).split() or [name]
    is_excused = not rest or (is_given(first) and is_family(rest[-1]))
    return max(0.0, min(10.0, 3 - odds - 3.5 * is_excused))


def _is_place(name: str) -> bool:
    if items.likeness(name) > _SURE_PERSON or min(map(len, parts := words(name)), default=0) < 2:
        return False
    return bool(look_up(Fact.PLACE, "".join(parts))) or is_known_institution(name)


def _has_family_inside(name: str) -> bool:
    """Whether a long name has a word in its middle at which one person's name would end."""
    parts = name.split()
    if in_east_asian_script(name):
        return len("".join(parts)) > _LONGEST_HAN_NAME
    return any(
        word.lower() in EAST_ASIAN_FAMILY_NAMES
        or (len(word) > 2 and not is_given(word) and is_given(following))
        or (len(word) > 3 and not may_be_given(word) and word.lower() not in PARTICLES)
        for word, following in pairwise(parts[1:-1])
        if not following.islower()
    ) or bool(_BETWEEN_INITIALS.search(name))


def _style(name: str) -> tuple[bool, ...]:
    return "," in name, name.isupper(), len(name.partition(" ")[0].strip(".")) < 2


def _is_two_names(name: str) -> bool:
    """Whether a whole name follows a family name: "Eva Smith Carlos Hall", "Wei LiJun Wu"."""
    parts = _SHORT_JOIN.sub(" ", name).split()
    if len(parts) != 4 or "," in name or min(len(part.strip(".")) for part in parts) < 2:
        return False
    if name.count(" ") == 2:
        return parts[1].lower() in EAST_ASIAN_FAMILY_NAMES
    halves = " ".join(parts[:2]), " ".join(parts[2:])
    is_known = is_given(parts[1]) or is_family(parts[1])
    ends_name = is_family(parts[1]) and not is_given(parts[1]) and not is_family(parts[2])
    has_and = parts[1].endswith("and") and not is_known
    return (has_and or (ends_name and is_given(parts[2]))) and min(
        map(items.likeness, halves)
    ) > items.STRONG


def _may_be_two(name: str) -> bool:
    if name.count(" ") < 3 and not (
        len(name) > 4 and " " not in name and in_east_asian_script(name)
    ):
        return False
    printed = read_byline(name, firm_breaks="," in name)
    return bool(printed.doubtful) or len(printed.names) > 1


def _rivals(search: PageSearch, group: CandidateGroup, lead: CandidateList) -> Features:
    """Measure the other lists on the page. One that adds names counts by how likely they are."""
    found: Features = {}

    def note(feature: str, value: float) -> None:
        found[feature] = max(found.get(feature, 0), value)

    for rival in search.groups:
        if rival is group:
            continue
        theirs = rival.copies[0]
        is_shorter = len(rival) < len(group) and lead.holds(theirs)
        if is_shorter and any(copy.omission for copy in rival.copies):
            is_citation = lead.title is not None and all(copy.title for copy in group.copies)
            adds_one = len(group) == len(rival) + 1 and rival.is_placed and is_citation
            note("completes_cut_by_one", adds_one and not any(c.stated_count for c in rival.copies))
            continue
        overlaps = any(not a.is_independent_of(b) for a in group.printed for b in rival.printed)
        if len(rival) > len(group) and theirs.holds(lead):
            added = theirs.strangers_to(lead)[:20]
            is_translation = added and in_east_asian_script(added[0]) != in_east_asian_script(
                lead.names[0]
            )
            likeness = max(map(items.likeness, added), default=0.0) - 6 * bool(is_translation)
            kind = "reading" if overlaps else "printed" if rival.printed else "metadata"
            note(f"longer_{kind if rival.is_placed else 'elsewhere'}", max(1.0, likeness + 6))
        elif rival.is_placed and not (overlaps and len(rival) == 1 and len(group) > 2):
            strength = len(rival.independent_copies) * any(c.is_clean for c in rival.copies)
            note("shorter_rival" if is_shorter else "different_rival", 1 + min(strength, 2))
        if rival.is_placed:
            note("confirmed_rival", rival.is_confirmed and not group.is_confirmed)
            is_entry = not (search.own_page or overlaps) and bool(rival.printed)
            is_parted = ((t := _title_of(c)) and t.is_parted_from(c) for c in rival.printed)
            note("two_entries", is_entry)
            note("two_titled_entries", is_entry and not all(is_parted))
    return found
