"""Make training examples by changing real pages, since real mistakes are too few to learn from.

Each function returns the edits for one change. Some spoil the byline, and others only look as if
they might. None gives a label: a list is always compared with the paper's true authors.
"""

import re
import tomllib
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from random import Random
from string import Template

from training.author_lists.editing import EditablePage

WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))


@dataclass
class Change:
    """What a change can draw on. It may also set the page's meta tags, or withhold the title."""

    page: EditablePage
    case: dict
    other_case: dict
    rng: Random
    tagged: list[str] = field(default_factory=list)
    gives_title: bool = True

    def __post_init__(self):
        self.names, self.seeds = self.page.byline.names, len(self.case["seeds"])
        self.can_be_cut = len(self.names) > self.seeds
        self.kept = self.rng.randint(self.seeds, max(self.seeds, min(len(self.names) - 1, 12)))
        self.strangers = [name for name in self.other_case["authors"] if name not in self.names][:4]

    def text(self, kind, names=()):
        return Template(self.rng.choice(WORDING[kind])).substitute(
            n=max(2, len(self.names) - self.kept),
            person=escape(self.strangers[0]),
            title=escape(self.other_case["title"]),
            list=self.joined(names),
        )

    def joined(self, names):
        last = self.rng.choice([", ", " and "])
        given_first = [" ".join(reversed(name.split(", ", 1))) for name in names]
        return escape(last.join(filter(None, [", ".join(given_first[:-1]), *given_first[-1:]])))

    def similar_team(self):
        """Return the authors of another paper that has the same first authors."""
        added = self.strangers[: self.rng.randint(0 if self.can_be_cut else 1, 3)]
        return self.names[: self.kept] + added

    def one_more_item(self, text):
        """Return markup for one more item, like that of the last name where there are several."""
        page, last = self.page, self.page.byline
        if len(self.names) < 2 or last.has_and:
            return f", {text}"
        return page.markup(page.glue_before(-1), page.end, [(page.starts[-1], last.end, text)])

    def later(self, html):
        """Return the edit that puts a block somewhere below the byline."""
        page = self.page
        at = page.page.shape.find(
            "\x02", page.block[1] + self.rng.choice([0, 300, 1500]), page.high
        )
        at = at if at > 0 else min(page.block[1], page.high)
        return at, at, WORDING["abstract"] * self.rng.choice([0, 3]) + html

    def lost_byline(self):
        """Return the edits that leave the byline whole, cut it or remove it."""
        page = self.page
        cut = [[page.cut(self.seeds, " et al.")]] * self.can_be_cut
        return self.rng.choice([[], [(page.start, page.end, "")], *cut]) + page.copies


def cut_with_words(change):
    return change.can_be_cut and [
        change.page.cut(change.kept, change.text("omissions")),
        *change.page.copies,
    ]


def cut_with_button(change):
    if change.rng.random() < 0.15:
        change.tagged = change.names
    edit = change.page.cut(change.kept, " " + change.text("buttons"))
    return change.can_be_cut and [edit, *change.page.copies]


def cut_in_the_middle(change):
    page, kept = change.page, change.kept
    if kept + 1 < len(change.names):
        return [(page.glue_before(kept), page.starts[-1], ", <span>…</span>, "), *page.copies]
    return None


def cut_under_label(change):
    page, label = change.page, f"<div>{change.text('partial_labels')}</div>"
    edits = [(page.start, page.start, label), page.cut(min(change.kept, 3)), *page.copies]
    return change.can_be_cut and change.seeds <= 3 and page.own_page and edits


def cut_beside_fuller_copy(change):
    page, edits = change.page, [change.page.cut(change.kept)]
    if change.kept > change.seeds:
        change.tagged = change.names
    else:
        edits.append(change.later(f"<h3>Authors</h3><p>{change.joined(change.names)}</p>"))
    return change.can_be_cut and page.own_page and edits


def cut_with_tags_as_short(change):
    change.tagged = change.names[: change.kept]
    return change.page.own_page and cut_with_words(change)


def split_in_two(change):
    page, rest = change.page, change.names[change.kept :]
    html = change.rng.choice([change.text("later_names", rest), f". {change.joined(rest)}."])
    return rest and page.own_page and [page.cut(change.kept, html), *page.copies]


def lower_case_names(change):
    page = change.page
    rest = ", " + change.joined(change.names[-2:]).lower()
    return len(change.names) > change.seeds + 1 and [
        page.cut(len(change.names) - 2, rest),
        *page.copies,
    ]


def run_together(change):
    page, at = change.page, change.kept + 1
    if at < len(change.names):
        first, second = change.names[at - 1 : at + 1]
        glue = change.rng.choice(["", "", " ", "and "])
        end = page.end_of_name(at)
        return "," not in first and [
            (page.starts[at - 1], end, escape(first + glue + second)),
            *page.copies,
        ]
    return None


def stranger_at_the_end(change):
    page = change.page
    if page.own_page and change.rng.random() < 0.3:
        change.tagged = change.names
    return [(page.end, page.end, change.one_more_item(change.text("strangers"))), *page.copies]


def contact_line(change):
    html = change.text("contacts", change.names[: change.seeds])
    if change.can_be_cut and change.page.own_page and change.seeds < 3:
        return [*change.lost_byline(), change.later(html)]
    return None


def related_paper(change):
    html = change.text("other_papers", change.similar_team())
    return change.page.own_page and [*change.lost_byline(), change.later(html)]


def neighbours(change):
    """List the paper between two by the same team, perhaps with an abstract under each title."""
    page, rng, title = change.page, change.rng, change.page.title
    entry = page.page.around(min(title.start, page.start), max(title.end, page.end))
    low, high = page.page.start(entry), page.page.end(entry)
    if page.own_page or high - low > 4000 or low < page.low or high > page.high:
        return None
    is_flat, shared = rng.random() < 0.4, []
    if page.page.shape.count("\x02", title.end, page.start) and rng.random() < 0.7:
        at = page.page.shape.find("\x02", title.end) + 1
        shared = [(at, at, f"<p>{WORDING['abstract'] * rng.choice([3, 6])}</p>")]

    def printed(edits):
        inner = page.markup(low + is_flat, high - is_flat, [*edits, *shared])
        return inner + "<br><br>" * is_flat

    before, after = (
        printed([
            (title.start, title.end, escape(f"{change.other_case['title']} {part}")),
            (page.start, page.end, change.joined(change.similar_team())),
        ])
        for part in ("revisited", "in practice")
    )  # fmt: skip
    own = printed([edit for edit in change.lost_byline() if edit[2] or rng.random() < 0.3])
    return [(low, high, f"<div>{before}{own}{after}</div>")]


def second_version(change):
    """List an earlier version of the paper, which has the same title and other authors."""
    page = change.page
    html = f"<p>{change.joined(change.similar_team())}. {escape(change.case['title'])}. 2011.</p>"
    change.case = change.case | {"is_ambiguous": True}
    return not page.own_page and [change.later(html)]


def faulty_tags(change):
    names, rng = change.names, change.rng
    padded = [*names, rng.choice(WORDING["strangers"][:-4])]
    others = [*names[: change.seeds], *change.strangers]
    change.tagged = rng.choice([names[:1], names[::-1], padded, *[others] * change.can_be_cut])
    if change.tagged is others:
        change.case = change.case | {"is_ambiguous": True}
    return change.page.own_page and [(0, 0, "")]


def tags_alone(change):
    change.tagged = change.names
    return change.page.own_page and [(change.page.start, change.page.end, ""), *change.page.copies]


def remark_after(change):
    page, remark = change.page, change.text("remarks")
    return (page.own_page or not remark.startswith(("<div", "<p"))) and [
        (page.end, page.end, remark),
        *page.copies,
    ]


def label_before(change):
    page = change.page
    return [
        (page.start, page.start, f"<b>{change.text('labels')}</b> "),
        *page.copies,
    ] * page.own_page


def short_citation(change):
    cited = f"{change.joined(change.names[: change.seeds])} et al. {escape(change.case['title'])}."
    if len(change.names) > change.seeds + 1:
        return [change.later(f"<p>Cite as: {cited} 2020.</p>"), *change.page.copies]
    return None


def byline_below_abstract(change):
    page = change.page
    at = page.page.shape.find("\x02", page.title.end) + 1
    if page.own_page and 0 < at <= page.start:
        return [(at, at, f"<p>{WORDING['abstract'] * 5}</p>"), *page.copies]
    return None


def title_withheld(change):
    change.gives_title = False
    return [(0, 0, "")]


CHANGES = (
    *(cut_with_words, cut_with_button, cut_in_the_middle, cut_under_label, cut_beside_fuller_copy),
    *(cut_with_tags_as_short, split_in_two, lower_case_names, run_together, stranger_at_the_end),
    *(contact_line, related_paper, neighbours, second_version, faulty_tags, tags_alone),
    *(remark_after, label_before, short_citation, byline_below_abstract, title_withheld),
)


def changed_html(change, edits):
    tags = [("title", change.case["title"])] * bool(change.tagged)
    tags += [("author", name) for name in change.tagged]
    head = "".join(f'<meta name="citation_{key}" content="{escape(value)}">' for key, value in tags)
    html = change.page.html(edits, head)
    if any(added not in html for _, _, added in edits):
        return None  # Two edits overlapped.
    return re.sub(r' (?:class|id)="[^"]*"', "", html) if change.rng.random() < 0.25 else html
