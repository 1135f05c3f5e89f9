"""The trials that the model learns from: real pages, generated layouts, and changed copies."""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from random import Random

from benchmarks.rig import SHARED, data
from byline.authors.judging.features import describe
from byline.authors.judging.judge import why_not_whole
from byline.names.parsing import parse_name
from tests.unit.authors.rendering import LAYOUTS, Paper, Person, render
from training.author_lists.changes import CHANGES, Change, changed_html
from training.author_lists.editing import EditablePage, WholePageSearch, search_page

FOLDERS = ("author-pages", "author-pages-more")
CASES_FROM_A_SITE = 2
PAGES_OF_A_LAYOUT = 4
_TEMPLATES = {
    "Hugo Academic": (b"wowchemy", b"Wowchemy", b"sourcethemes", b"Source Themes", b"Hugo Blox"),
    "al-folio": (b"al-folio", b'class="periodical"'),
    "teachPress": (b"teachpress",),
    "BioMed Central": (b"biomedcentral.com/static", b"biomedcentral.com/css"),
    "PLOS": (b"journals.plos.org/plos", b"plosone.org/"),
}


@dataclass(frozen=True)
class Trial:
    kind: str
    template: str
    """The site, or the template that it shares with others. It is left out as a whole."""
    case: dict
    html: bytes | str
    seeds: list[str]
    title: str | None
    is_real: bool = False


@dataclass(frozen=True)
class Proposal:
    """One list that a trial's page proposes."""

    features: dict[str, float]
    is_ruled_out: bool
    is_right: bool
    is_whole: bool


@cache
def scorer():
    sys.path.insert(0, str(SHARED / "tools"))
    return import_module("score_authors")


def real_trials(folder):
    trials, templates = list(scorer().trials(folder)), {}
    for trial in trials:
        if (site := trial.case["site"]) not in templates:
            found = (
                name for name, marks in _TEMPLATES.items() if any(m in trial.html for m in marks)
            )
            templates[site] = next(found, site)
    for one in trials:
        template = templates[one.case["site"]]
        yield Trial(one.kind, template, one.case, one.html, one.seeds, one.title, is_real=True)


def all_trials():
    rng = Random(1)
    real = [trial for folder in FOLDERS for trial in real_trials(data(folder))]
    bases = [t for t in real if t.kind == "text-only" and len(t.case["authors"]) < 40]
    cases = [trial.case for trial in bases if trial.case["authors"][0].isascii()]
    generated = list(layout_trials(cases, rng))
    taken = Counter()
    yield from (*real, *generated)
    for trial in rng.sample(bases, len(bases)) + generated:
        site = trial.case["site"]
        taken[site] += 1
        if taken[site] <= (CASES_FROM_A_SITE if trial.is_real else 1):
            yield from changed_trials(trial, cases, rng)


def layout_trials(cases, rng):
    """Print real authors in the layouts of repositories and citation styles that the pages lack."""

    def people(case):
        named = zip(case["authors"], case["families"], strict=True)
        return [Person(name.removesuffix(family).strip(), family) for name, family in named]

    usable = [c for c in cases if all(map(str.endswith, c["authors"], c["families"]))]
    for name, layout in LAYOUTS.items():
        for case in rng.sample(usable, PAGES_OF_A_LAYOUT):
            team, seeds = people(case), case["seeds"]
            first, second = rng.sample([c for c in usable if len(c["authors"]) > 2], 2)
            around = [
                Paper(c["title"], team[: len(seeds)] + people(c)[:2]) for c in (first, second)
            ]
            html = render(layout, Paper(case["title"], team), around, people(first)[-2:])
            yield Trial("layout", name, case | {"site": name}, html, seeds, case["title"])


def changed_trials(trial, cases, rng):
    search = search_page(trial.html, trial.seeds, trial.title, WholePageSearch)
    found = (
        (group, copy)
        for group in search.groups
        for copy in group.printed
        if copy.title and not copy.omission and _labels(trial, copy.names, 1)[1]
    )
    group, byline = next(found, (None, None))
    if byline is None or len(byline.starts) != len(byline.names):
        return
    page = EditablePage(search, group, byline)
    others = [c for c in rng.sample(cases, 30) if not {*c["families"]} & {*trial.case["families"]}]
    for make_edits in CHANGES:
        change = Change(page, trial.case, rng.choice(others), rng)
        if (edits := make_edits(change)) and (html := changed_html(change, edits)):
            title = trial.title if change.gives_title else None
            yield Trial(make_edits.__name__, trial.template, change.case, html, trial.seeds, title)


def proposals(trial):
    search = search_page(trial.html, trial.seeds, trial.title)
    groups = search.groups if search else []
    return [
        Proposal(
            describe(search, group),
            why_not_whole(search, group) is not None,
            *_labels(trial, group.best().names, len(groups)),
        )
        for group in groups
    ]


def _labels(trial, names, lists):
    """Return whether every name is an author's, and whether the list is the whole byline."""
    case, score, names = trial.case, scorer(), [str(parse_name(name)) for name in names]
    if trial.kind == "wrong-page":
        return False, False
    truth = list(zip(case["authors"], case["families"], strict=True))
    # Labels keep the pages' typos, so one name in a long list may differ.
    differing = sum(not score.same_person(n, *a) for n, a in zip(names, truth, strict=False))
    is_whole = len(names) == len(truth) and differing <= (len(names) >= 30)
    is_right = is_whole or all(
        any(score.same_person(name, *author) for author in truth[at : at + 1] + truth)
        for at, name in enumerate(names)
    )
    is_unknowable = trial.kind == "et-al" or (case.get("is_ambiguous") and lists > 1)
    return is_right, is_whole and not is_unknowable
