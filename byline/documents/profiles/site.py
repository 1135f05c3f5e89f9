"""Give the people of one site the same institution and department, in one spelling.

A single page is weak evidence: it may name a laboratory, an old employer or nothing. The site's
start page and the majority of its homepages are better, unless a page clearly says otherwise.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from byline.documents.homepages.page import WebPage
from byline.documents.profiles.employer import find_employer, fullest_name, name_one_institution
from byline.documents.profiles.institution_names import fits_host
from byline.documents.profiles.phrases import PhraseKind, phrases_in
from byline.documents.profiles.profile import Profile, ProfileDetail
from byline.documents.profiles.tokens import tokenise
from byline.identity.affiliations.vocabulary import words_for
from byline.names.folding import words

_DEPARTMENT = words_for("department", "institute") - {"institute", "institutes", "inst"}
"""Abroad an institute is a department, and in English it is usually larger."""
_SCHOOL = words_for("faculty", "college", "division") | {"school", "institute"}
_START_PAGE, _MOST_PAGES = "The site's start page", "Most homepages of the site"
_START_PAGE_VOTES = 3
_LEAST_SHARE = 0.05
"""A second department needs this share of the people, or it may be a few joint appointments."""


@dataclass(frozen=True, slots=True)
class SiteName:
    """What a site's start page calls the site."""

    institution: str | None = None
    unit: str | None = None


def read_site_name(html: str | bytes, url: str, charset: str | None = None) -> SiteName:
    page = WebPage(html, charset)
    employer = find_employer(page, url, None)
    units = (unit for line in (page.title, *page.headings[:2]) for unit in _units_in(line))
    return SiteName(employer and employer.name, next(units, None))


def _units_in(line: str) -> Iterable[str]:
    tokens = tokenise(line)
    for start, end, kind in phrases_in(tokens):
        name = line[tokens.starts[start] : tokens.end(end - 1)]
        if kind is PhraseKind.UNIT and (_is_department(name) or _is_school(name)):
            yield name


class SiteAffiliations:
    """The institution and departments on which a site's start page and homepages agree."""

    def __init__(self, url: str, name: SiteName, profiles: Sequence[Profile]) -> None:
        named = [each.university.value for each in profiles if each.university]
        named += [name.institution] * _START_PAGE_VOTES if name.institution else []

        def fits(a: str, b: str) -> bool:
            return name_one_institution(a, b) or (fits_host(a, url) and fits_host(b, url))

        self._institutions = _groups(named, fits)
        self._institution = _majority(self._institutions)
        units = [
            each.affiliation.value
            for each in profiles
            if each.affiliation and not self.is_elsewhere(each)
        ]
        self._units = _groups([*filter(None, [name.unit]), *units], _same_unit)
        departments = [group for group in self._units if _is_department(group[0])]
        least = max(2, _LEAST_SHARE * sum(map(len, departments)))
        self._departments = [group for group in departments if len(group) >= least]
        self._institution_source = (
            _START_PAGE if name.institution in self._institution else _MOST_PAGES
        )
        self._unit: ProfileDetail | None = None
        if name.unit:
            own = _group_of(name.unit, self._units)
            self._unit = ProfileDetail(_usual_unit(own), _START_PAGE)
        elif self._institution and (most := _majority(departments)):
            self._unit = ProfileDetail(_usual_unit(most), _MOST_PAGES)

    def is_elsewhere(self, profile: Profile) -> bool:
        """Whether the page says in a sentence that its owner works at another institution."""
        own = profile.university
        if own is None or not own.is_stated:
            return False
        return bool(self._institution) and own.value not in self._institution

    def applied_to(self, profile: Profile) -> Profile:
        """Return one of the site's profiles with the agreed institution and department."""
        own = profile.university
        university = own and replace(
            own, value=fullest_name(_group_of(own.value, self._institutions))
        )
        if self.is_elsewhere(profile):
            # Their page may still give the department that they left.
            unit = profile.affiliation
            return replace(
                profile,
                university=university,
                affiliation=unit if unit and unit.is_stated else None,
            )
        if self._institution and not (own and own.value in self._institution):
            university = ProfileDetail(fullest_name(self._institution), self._institution_source)
        return replace(profile, university=university, affiliation=self._unit_for(profile))

    def _unit_for(self, profile: Profile) -> ProfileDetail | None:
        own = profile.affiliation
        if own is None:
            return self._unit
        group = _group_of(own.value, self._units)
        usual = replace(own, value=_usual_unit(group))
        if self._unit is None or usual.value == self._unit.value or group in self._departments:
            return usual
        return usual if own.is_stated and _is_department(own.value) else self._unit


def _groups(names: Iterable[str], same: Callable[[str, str], bool]) -> list[list[str]]:
    """Group every occurrence of the names. Each group starts with its commonest spelling."""
    groups: list[list[str]] = []
    for name, count in Counter(names).most_common():
        group = next((each for each in groups if same(name, each[0])), None)
        if group is None:
            groups.append(group := [])
        group += [name] * count
    return sorted(groups, key=len, reverse=True)


def _group_of(name: str, groups: Sequence[list[str]]) -> list[str]:
    return next((group for group in groups if name in group), [name])


def _majority(groups: Sequence[list[str]]) -> list[str]:
    """Return the group that has several names and more than half of all, or else no names."""
    is_clear = groups and len(groups[0]) > max(1, sum(map(len, groups)) / 2)
    return groups[0] if is_clear else []


def _is_department(name: str) -> bool:
    return not _DEPARTMENT.isdisjoint(words(name))


def _is_school(name: str) -> bool:
    return not _SCHOOL.isdisjoint(words(name))


def _subject(name: str) -> list[str]:
    tokens = tokenise(name)
    return [
        word.removesuffix("s") if len(word) > 4 else word
        for word, letter in zip(tokens.folded, tokens.classes, strict=True)
        if word.isalnum() and letter not in "oatTn" and word not in _DEPARTMENT
    ]


def _same_unit(a: str, b: str) -> bool:
    """Whether two names are one unit's, such as "CS Dept." and "Computer Sciences Department"."""
    short, long = sorted((_subject(a), _subject(b)), key=len)
    if short == ["".join(word[0] for word in long)]:
        return True
    # A school is often named with and without its donor.
    if _is_school(a) and _is_school(b) and len(short) > 1 and long[-len(short) :] == short:
        return True
    return len(short) == len(long) and all(
        x.startswith(y) or y.startswith(x) for x, y in zip(short, long, strict=True)
    )


def _usual_unit(group: Sequence[str]) -> str:
    """Return the commonest spelling that is not abbreviated and says what kind of unit it is."""
    return max(
        group,
        key=lambda name: (
            _is_department(name) and "dept" not in words(name),
            not any(word.isupper() for word in name.split()),
        ),
    )
