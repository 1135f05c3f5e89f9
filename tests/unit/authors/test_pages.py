"""Small pages, each with one thing that a reader can get wrong."""

import pytest

from byline.authors import ExtractionMethod, extract_authors

TITLE = "Tides in shallow lakes"
THREE = ["Ada Bruni", "Carlo Dalla", "Eva Fermo"]


def read(body, seeds=("A Bruni",), title=TITLE, head=""):
    return extract_authors(
        f"<html><head>{head}</head><body>{body}</body></html>", seeds, title=title
    )


def under_title(byline, seeds=("A Bruni",)):
    return read(f"<h1>{TITLE}</h1><div>{byline}</div><h2>Abstract</h2>", seeds)


def names(found):
    return [str(author) for author in found.authors]


@pytest.mark.parametrize(
    ("byline", "seed", "expected"),
    [
        ("Bruni A, van der Hoek AB, O'Neil C.", "A Bruni", "A Bruni|AB van der Hoek|C. O'Neil"),
        ("BRUNI, A.; DALLA, C. M.", "A Bruni", "A. BRUNI|C. M. DALLA"),
        (
            "Ada Bruni, Robert Brown, Jr., Eva Fermo",
            "A Bruni",
            "Ada Bruni|Robert Brown Jr.|Eva Fermo",
        ),
        (
            "Ada Bruni, José Ortega y Gasset y Eva Fermo",
            "A Bruni",
            "Ada Bruni|José Ortega y Gasset|Eva Fermo",
        ),
        ("Ada Bruni, Nick orr, Eva Fermo", "A Bruni", "Ada Bruni|Nick orr|Eva Fermo"),
        ("Ada Bruni, Kriti, Eva Fermo", "A Bruni", "Ada Bruni|Kriti|Eva Fermo"),
        ("Ada Bruni and Suharto", "A Bruni", "Ada Bruni|Suharto"),
        ("Ada Bruni, Will Power, Eva Fermo", "A Bruni", "Ada Bruni|Will Power|Eva Fermo"),
        ("Y. Wang, Y. Wang, X. Li, Y. Wang", "Y Wang", "Y. Wang|Y. Wang|X. Li|Y. Wang"),
        ("<a>Wei Li</a>, <a>Wei Li</a>", "W Li", "Wei Li|Wei Li"),
        ("Hans Müller, Eva Fermo", "H Mueller", "Hans Müller|Eva Fermo"),
        ("Hans Mueller, Eva Fermo", "H Müller", "Hans Mueller|Eva Fermo"),
        ("Hans Weiß, Eva Fermo", "H Weiss", "Hans Weiß|Eva Fermo"),
        ("Hans Mu\u0308ller, Eva Fermo", "H Müller", "Hans Müller|Eva Fermo"),
        ("Ana D’Angelo, Eva Fermo", "A DAngelo", "Ana D’Angelo|Eva Fermo"),
        ("Ada Brunetti, Eva Fermo", "A Bruneti", "Ada Brunetti|Eva Fermo"),
        (
            "A<small>DA</small> B<small>RUNI</small>, E<small>VA</small> F<small>ERMO</small>",
            "A Bruni",
            "ADA BRUNI|EVA FERMO",
        ),
        ("Xin (Luna) Dong, Eva Fermo", "X Dong", "Xin (Luna) Dong|Eva Fermo"),
        ("Wang Xiaoming, Li Na", "X Wang", "Wang Xiaoming|Li Na"),
        (
            "А. И. Иванов, Ю. С. Петрова, Ж. Сидоров",
            "АИ Иванов",
            "А. И. Иванов|Ю. С. Петрова|Ж. Сидоров",
        ),
        ("Иванов А.И., Петрова Ю.С.", "АИ Иванов", "А.И. Иванов|Ю.С. Петрова"),
        ("Иванов А.И., Петрова Ю.С.", "AI Ivanov", "А.И. Иванов|Ю.С. Петрова"),
        (
            "Νίκος Παπαδόπουλος, Μαρία Γεωργίου",
            "Ν Παπαδόπουλος",
            "Νίκος Παπαδόπουλος|Μαρία Γεωργίου",
        ),
        ("محمد علي، أحمد حسن", "محمد علي", "محمد علي|أحمد حسن"),
    ],
)
def test_names_as_people_print_them(byline, seed, expected):
    found = under_title(byline, [seed])
    assert (names(found), found.complete) == (expected.split("|"), True)


@pytest.mark.parametrize(
    ("byline", "seed", "count"),
    [
        ("王小明<sup>1</sup>，李华<sup>2</sup>，张伟<sup>1</sup>", "王小明", 3),
        ("王小明 李华 张伟 欧阳修文", "王小明", 4),
        ("<a>王小明</a><a>李华</a><a>北京大学</a>", "王小明", 2),
        ("山田 太郎、鈴木 花子", "山田太郎", 2),
        ("김민수 · 이지은 · 박서준", "김민수", 3),
    ],
)
def test_east_asian_bylines(byline, seed, count):
    found = under_title(byline, [seed])
    assert (len(found.authors), found.complete) == (count, True)


@pytest.mark.parametrize(
    "seeds",
    [
        ["C Dalla"],
        ["C Dalla", "E Fermo"],
        ["…", "E Fermo"],
        ["Ada Bruni", "Carlo Dalla", "..."],
        ["Bruni, Ada"],
        ["A Bruni", "E Fermo"],
        ["Lakes Consortium", "A Bruni"],
        ["A Brunetto", "C Dalla", "E Fermo"],
    ],
)
@pytest.mark.parametrize("item", ["{}", "<a>{}</a>"])
def test_seeds_of_every_kind(seeds, item):
    found = under_title(", ".join(map(item.format, THREE)), seeds)
    assert (names(found), found.complete) == (THREE, True)


@pytest.mark.parametrize(
    "ending",
    [
        " et al.",
        ", et al",
        " <i>et al.</i>",
        " and others",
        ", ...",
        " …",
        " u.a.",
        " и др.",
        " 等",
    ],
)
@pytest.mark.parametrize("item", ["{}", "<a>{}</a>"])
def test_a_cut_list_is_a_lower_bound(ending, item):
    found = under_title(", ".join(map(item.format, THREE)) + ending)
    assert (names(found), found.complete, found.cut) == (THREE, False, True)
    assert found.as_author_list().count.low == 4


@pytest.mark.parametrize(
    ("ending", "count"),
    [
        (" <button>Show all 212 authors</button>", 212),
        (" et al. (2,908 additional authors not shown)", 2911),
        (" and 9 others", 12),
        (", <a>+4 more</a>", 7),
        (", <a>+2 authors</a> Gil Hall", 6),
        (", [...], Gil Hall <a>View all 12 authors</a>", 12),
        ("</div><div><a>Show all 12 authors</a>", 12),
    ],
)
def test_a_stated_count_is_kept(ending, count):
    found = under_title(", ".join(THREE) + ending)
    assert (found.complete, found.cut, found.stated_count) == (False, True, count)


@pytest.mark.parametrize(
    "byline",
    [
        "Ada Bruni, Carlo Dalla, . . . Eva Fermo",
        "…, Ada Bruni, Carlo Dalla",
        "Ada Bruni, Carlo Dalla <button>Show all authors</button>",
        "Ada Bruni, Carlo Dalla, Eva Fer…",
        "Ada Bruni, Carlo Dalla and",
    ],
)
def test_a_list_with_a_hole_is_not_complete(byline):
    assert not under_title(byline).complete


def test_a_count_that_the_list_reaches_confirms_it():
    found = under_title(", ".join(THREE) + " <button>Show all 3 authors</button>")
    assert (names(found), found.complete) == (THREE, True)


def test_a_byline_split_round_a_button():
    found = under_title(
        "<span><a>Ada Bruni</a>; <a>Carlo Dalla</a></span> <button>et al</button> "
        "<span hidden><a>Eva Fermo</a>; <a>Gil Hall</a></span>"
    )
    assert (names(found), found.complete) == ([*THREE, "Gil Hall"], True)


def test_a_cut_byline_is_completed_from_the_author_section():
    found = read(
        f"<h1>{TITLE}</h1><p>Ada Bruni et al.</p><p>Long text.</p>"
        f"<h2>Author information</h2><p>{', '.join(THREE)}</p>"
    )
    assert (names(found), found.complete) == (THREE, True)


def test_a_cut_byline_is_not_completed_from_a_reference():
    found = read(
        f"<h1>{TITLE}</h1><p>Ada Bruni et al.</p><h2>References</h2>"
        f"<ol><li><div>{', '.join(THREE)}</div><div>An older paper, 2001.</div></li></ol>"
    )
    assert (names(found), found.complete) == (["Ada Bruni"], False)


def test_seeds_that_promise_more_are_not_the_whole_list():
    found = under_title("Ada Bruni, Carlo Dalla", ["A Bruni", "C Dalla", "..."])
    assert not found.complete


@pytest.mark.parametrize(
    ("byline", "group"),
    [
        ("Ada Bruni, Carlo Dalla, for the Lakes Study Group", "Lakes Study Group"),
        ("Ada Bruni and Carlo Dalla on behalf of the TIDE Consortium", "TIDE Consortium"),
        ("Ada Bruni, Carlo Dalla (TIDE Collaboration)", "TIDE Collaboration"),
        ("TIDE Collaboration: Ada Bruni, Carlo Dalla", "TIDE Collaboration"),
        ("The TIDE Collaboration, Ada Bruni, Carlo Dalla", "TIDE Collaboration"),
        ("Ada Bruni, Head and Neck Study Group, Carlo Dalla", "Head and Neck Study Group"),
        ("Ada Bruni, MAGIC, Carlo Dalla", "MAGIC"),
        ("Ada Bruni, Carlo Dalla; TIDE Investigators", "TIDE Investigators"),
        ("<ul><li>Ada Bruni</li><li>Carlo Dalla</li><li>TIDE Team</li></ul>", "TIDE Team"),
    ],
)
def test_a_group_is_kept_apart_and_leaves_the_count_open(byline, group):
    found = under_title(byline)
    assert (names(found), found.groups, found.complete) == (THREE[:2], (group,), True)
    assert found.as_author_list().count.high is None


def test_an_affiliation_is_not_a_group_author():
    found = under_title("Ada Bruni (Vision Group, University of Trento), Carlo Dalla (Trento)")
    assert (names(found), found.groups) == (THREE[:2], ())


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>Waves in deep seas</h1><p>{', '.join(THREE)}</p>",
        f"<h1>{TITLE} and their effect on fish</h1><p>{', '.join(THREE)}</p>",
        f"<h1>{TITLE}</h1><p>Gil Hall, Ida Jona</p>",
        f"<h1>{TITLE}</h1><p>Bruno Bruni, Ida Jona</p>",
        "<h1>Are you a robot?</h1><p>Please confirm.</p>",
        f"<h1>{TITLE}</h1><p>Sign in to read this article.</p>",
        "",
    ],
)
def test_a_wrong_page_gives_no_list(body):
    found = read(body)
    assert (found.authors, found.complete, found.method) == ((), False, ExtractionMethod.NONE)


@pytest.mark.parametrize(("part", "second"), [("I", "Carlo Dalla"), ("II", "Eva Fermo")])
def test_parts_of_a_series_are_told_apart(part, second):
    found = read(
        f"<li>Ada Bruni, Carlo Dalla. {TITLE}: part I.</li>"
        f"<li>Ada Bruni, Eva Fermo. {TITLE}: part II.</li>",
        title=f"{TITLE}: Part {part}",
    )
    assert names(found) == ["Ada Bruni", second]


def test_two_papers_of_one_title_are_not_chosen_between():
    found = read(
        f"<li>Ada Bruni, Carlo Dalla. {TITLE}. Workshop, 2001.</li>"
        f"<li>Ada Bruni, Carlo Dalla, Eva Fermo. {TITLE}. Journal, 2003.</li>"
    )
    assert not found.complete


@pytest.mark.parametrize(
    "title",
    [
        "TIDES IN SHALLOW LAKES OF THE CO2-RICH ALPS",
        "Tides in shallow lakes of the CO<sub>2</sub>-rich Alps",
        "Tides in shalow lakes of the CO2 rich Alps",
        "Tides in shallow lakes of the …",
        r"Tides in shallow lakes of the $\mathrm{CO}_2$-rich Alps",
        None,
    ],
)
def test_titles_as_sources_spell_them(title):
    body = "<p>Tides in shallow <i>lakes</i> of the CO<sub>2</sub>‐rich Alps</p>"
    body += f"<p>{', '.join(THREE)}</p>"
    found = read(body, title=title)
    assert (names(found), found.complete) == (THREE, True)


def test_without_a_title_two_lists_are_not_chosen_between():
    body = "<li>Ada Bruni, Carlo Dalla. One.</li><li>Ada Bruni, Carlo Dalla, Eva Fermo. Two.</li>"
    assert not read(body, title=None).complete


@pytest.mark.parametrize(
    ("encoding", "head", "charset"),
    [
        ("utf-8", "", None),
        ("utf-16", "", None),
        ("cp1252", "", None),
        ("iso-8859-2", "", "iso-8859-2"),
        ("iso-8859-2", '<meta charset="iso-8859-2">', None),
        ("utf-8", "", "no-such-charset"),
    ],
)
def test_encodings(encoding, head, charset):
    html = f"{head}<h1>{TITLE}</h1><p>Ada Bruni, Jörg Müller</p>".encode(encoding)
    found = extract_authors(html, ["A Bruni"], title=TITLE, charset=charset)
    assert names(found) == ["Ada Bruni", "Jörg Müller"]


def test_a_page_past_the_limit_is_refused():
    found = extract_authors(b" " * (33 * 2**20), ["A Bruni"])
    assert "32 MB" in found.evidence.note


def test_a_download_cut_off_in_the_byline_is_not_complete():
    html = f"<html><body><h1>{TITLE}</h1><div><a>Ada Bruni</a>, <a>Carlo Dalla</a>, <a>Eva Fer"
    assert not extract_authors(html, ["A Bruni"], title=TITLE).complete
