"""A list is complete only on evidence, and what a page holds back can still be read."""

import pytest

from byline.authors import HIGH_CONFIDENCE
from byline.authors.judging.features import FEATURES
from byline.authors.judging.judge import MODEL_FILE, share_out
from byline.authors.replay import replay
from tests.unit.authors.test_endings import ABC, FIVE, A, B, C, D, E, tags
from tests.unit.authors.test_pages import THREE, TITLE, names, read, under_title

ABSTRACT = f"<p>{'We look at the matter in the light of the data, and find little. ' * 8}</p>"
OTHER_TITLE = "Waves in deep and narrow seas"


@pytest.mark.parametrize(
    "byline",
    [
        *(f"{ABC} {rest}" for rest in ("and nine other researchers", "plus four co-authors")),
        *(f"{ABC} {rest}" for rest in ("ed altri", "en 4 anderen", "ואחרים", "kunye nabanye")),
        f"{ABC} <span>7+</span>",
        f'{ABC} <button data-remaining="7"><i></i></button>',
        f"<p>{ABC}</p><p>Page 1 of 3</p>",
        *(f"<h3>{label}</h3><p>{ABC}</p>" for label in ("Top authors", "Authors from Bern")),
        f"{ABC}, danah boyd, bell hooks",
        f"{ABC}, Santa Barbara, California",
        f"{A}, {B}{C}, {D}",
        f"{A}, {B} {C}, {D}",
    ],
)
def test_what_is_not_explained_is_not_promised(byline):
    found = under_title(byline)
    assert not found.complete and found.confidence < HIGH_CONFIDENCE


@pytest.mark.parametrize(
    "byline",
    [
        f"{ABC}, Toshiba Corp.",
        "".join(f"<li><a>{item}</a></li>" for item in (*THREE, "E-mail")),
        "".join(f"<li><a>{item}</a></li>" for item in THREE)
        + f"<li><a>{D}</a><div>Reviewing Editor; University of Bern</div></li>",
    ],
)
def test_a_company_a_label_or_an_editor_is_no_author(byline):
    assert names(under_title(byline)) == THREE


def test_the_labels_of_a_thesis_are_no_authors():
    fields = {"Author": A, "Degree Name": "Master of Science", "Abstract": "Little is known."}
    found = under_title(
        "".join(f"<div class=f><h4>{k}</h4><p>{v}</p></div>" for k, v in fields.items())
    )
    assert (names(found), found.complete) == ([A], True)


@pytest.mark.parametrize("entry", ["<div><b>{}</b>{}<p>{}</p></div>", "<h3>{}</h3>{}<p>{}</p>"])
def test_an_abstract_under_the_title_does_not_give_the_neighbours_list(entry):
    papers = {OTHER_TITLE: f"{A}, {D}", TITLE: ABC, "Currents under winter ice": f"{A}, {E}"}
    found = read("".join(entry.format(title, ABSTRACT, team) for title, team in papers.items()))
    assert names(found) == THREE


@pytest.mark.parametrize(
    "later",
    [
        f"<h2>Cited by</h2><div><a>{OTHER_TITLE}</a></div><div>{A}, {B}, {D}</div>",
        f"<div><div>{A}, {B}, {D}</div><a>{OTHER_TITLE}</a></div>",
        f"<p>{A}<br>E-mail: bruni@example.org</p>",
        f"<p>Correspondence to {A}</p>",
    ],
)
def test_another_list_does_not_stand_in_for_a_missing_byline(later):
    assert not read(f"<h1>{TITLE}</h1>{ABSTRACT}{later}").complete


@pytest.mark.parametrize(
    "entry",
    [
        f"""{A}, {B}, and <a onclick="show('{C}, {D}, {E}')">3 more authors</a>""",
        f'<a>{A}</a>, <a>{B}</a> <a title="{"; ".join(FIVE)}">et al.</a>',
        f"{A} et al.<pre>@misc{{key, title={{{TITLE}}}, author={{{' and '.join(FIVE)}}}}}</pre>",
    ],
)
def test_a_folded_list_is_completed_from_an_attribute_or_bibtex(entry):
    html = f"<ul><li><div>{TITLE}</div><div>{entry}</div></li></ul>"
    found = read(html)
    assert (names(found), found.complete) == (FIVE, True)
    assert replay(f"<html><head></head><body>{html}</body></html>", found) == found.authors


def test_a_short_citation_does_not_cut_a_whole_byline():
    cited = f"<p>Cite as: {A} et al. {TITLE}. 2020.</p>"
    found = read(f"{cited}{ABSTRACT}<h1>{TITLE}</h1><p>{', '.join(FIVE)}</p>")
    assert (names(found), found.complete) == (FIVE, True)


@pytest.mark.parametrize(
    ("byline", "seed"),
    [
        (f"{A}*+, {B}+2, {C}+</div><div>1 University of Bern", "A Bruni"),
        ("Bruni*, A., Dalla+, C., &amp; Fermo*, E. (2019)", "A Bruni"),
        (
            "<span>Bruni, Ada M</span> <span>Dalla, Carlo</span> <span>Fermo, Eva K</span>",
            "A Bruni",
        ),
        (f"{A}1, Robert Brown Jr.2, {C}1", "A Bruni"),
        ("佐久間 啓太, 坂井 智哉, 亀田 義男", "佐久間啓太"),
        ("邱 昊翔, 勝木 孝行, 坂井 智哉", "邱昊翔"),
        ("王小明，李华，张伟. 2019", "王小明"),
    ],
)
def test_marks_suffixes_and_scripts_leave_three_names(byline, seed):
    found = under_title(byline, [seed])
    assert (len(found.authors), found.complete) == (3, True)


def test_a_second_copy_raises_the_confidence():
    body = f"<h1>{TITLE}</h1><p>{ABC}</p>"
    assert 0.5 < read(body).confidence < read(body, head=tags(*THREE)).confidence < 1


def test_two_likely_lists_share_their_chance():
    assert share_out([0.99, 0.99, 0]) == pytest.approx([0.4975, 0.4975, 0], abs=1e-3)


def test_the_model_was_trained_on_todays_features():
    model = MODEL_FILE.read_json()
    assert {*model["right"]["weights"], *model["whole"]["weights"]} == set(FEATURES)


@pytest.mark.parametrize(
    "rest",
    [
        *(" (og félagar)", " (plus nine)", " [和其他]", ", Others", " + others", " وغيرهما"),
        ' <button class="more-authors"><svg></svg></button>',
        ' <button><i class="fa fa-ellipsis-h"></i></button>',
        " <button>+</button>",
        "<div>Authors (12)</div>",
        *(", Wei LiJun Wu", ", Eva Smith Carlos Hall", ", Eva Fermoand Carlos Hall"),
    ],
)
def test_a_remark_an_icon_or_a_joined_name_leaves_the_list_open(rest):
    assert not under_title(ABC + rest).complete


@pytest.mark.parametrize("label", ["Kontakt: ", "通讯作者：", "<h3>Cited by</h3>"])
def test_a_contact_or_a_citing_author_is_not_the_byline(label):
    assert not under_title(label + A, ["A Bruni"]).complete


@pytest.mark.parametrize(
    ("byline", "seed"),
    [
        *((f"{A}, {B} {word} {C}", "A Bruni") for word in ("şi", "és", "oraz", "και", "和")),
        ("BRUNI Ada, NELSON Eric E., DALLA Carlo", "A Bruni"),
        ("王小明、李华和张伟", "王小明"),
        ("王小明、李和平、张伟", "王小明"),
        ("山田太郎、ジョン・スミス、佐藤花子", "山田太郎"),
        ("山田太郎・鈴木一郎・佐藤和子", "山田太郎"),
        ("辻 翔太, 長沼 一輝, 早川 諒", "長沼一輝"),
    ],
)
def test_conjunctions_and_dots_of_other_languages_leave_three_names(byline, seed):
    found = under_title(byline, [seed])
    assert (len(found.authors), found.complete) == (3, True)


@pytest.mark.parametrize(
    "line",
    [
        "Journal of Tidal Studies, Volume 9",
        "GROUP '20: Companion of the Conference",
        "<sup>1</sup> Ecology Program, Institute of Marine Sciences",
    ],
)
def test_a_venue_or_an_affiliation_below_the_names_is_no_group(line):
    found = under_title("".join(f"<li>{name}</li>" for name in THREE) + f"<div>{line}</div>")
    assert (names(found), found.groups) == (THREE, ())
