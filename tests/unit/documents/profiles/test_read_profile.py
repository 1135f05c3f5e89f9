import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from byline.documents.profiles import Profile, read_profile
from byline.documents.profiles.phrases import phrases_in
from byline.documents.profiles.profile import plain_email
from byline.documents.profiles.tokens import tokenise
from interfaces.cli.documents import commands

TOP = "<title>Ada Bruni</title><h1>Ada Bruni</h1>"
CARD = f"""{TOP}<p>Associate Professor<br>Department of History<br>University of Turin
<p>Email: abruni [at] example [dot] edu<br>Tel: +39 011 555 0100<br>Fax: +39 011 555 0199"""
ORCID, OTHER_ORCID = "0000-0002-1825-0097", "0000-0001-5109-3700"
SCHOLAR = "https://scholar.google.com/citations?hl=en&user=abcdefgAAAAJ"


def values(profile, *names):
    return [getattr(profile, name) and getattr(profile, name).value for name in names]


def test_a_card():
    profile = read_profile(CARD, contact=True)
    assert values(profile, "name", "position", "affiliation", "university") == [
        "Ada Bruni",
        "Associate Professor",
        "Department of History",
        "University of Turin",
    ]
    assert values(profile, "email", "phone", "fax") == [
        "abruni@example.edu",
        "+39 011 555 0100",
        "+39 011 555 0199",
    ]
    assert profile.phone.source == "Tel: +39 011 555 0100"


def test_past_posts_and_advisers_are_not_the_owners():
    prose = """<p>I received my PhD from Stanford University in 2009, advised by Professor Wei
    Zhang. I am now a Senior Lecturer in the School of Law at the University of Leeds."""
    assert values(read_profile(TOP + prose), "position", "affiliation", "university") == [
        "Senior Lecturer",
        "School of Law",
        "University of Leeds",
    ]


@pytest.mark.parametrize("html", [CARD, CARD.replace("<br>", ", ").replace("<p>", " ")])
def test_contact_details_are_nowhere_unless_asked_for(html):
    shown = repr(read_profile(html))
    assert "Associate Professor" in shown
    assert "abruni" not in shown
    assert "555" not in shown


def test_contact_details_are_found_far_down_a_long_page():
    filler = "<p>Salt and cloth crossed the passes in every season of the year." * 150
    html = f"{TOP}{filler}<p>Phone: (212) 555-0100{filler}"
    assert values(read_profile(html, contact=True), "phone") == ["(212) 555-0100"]


def test_a_university_far_from_the_owners_details_is_not_theirs():
    filler = "<p>Salt and cloth crossed the passes in every season of the year." * 20
    html = f"{TOP}<p>Professor{filler}<p>Department of History<br>University of Leeds{filler}"
    assert read_profile(html).university is None


def test_of_mail_links_only_the_owners_is_taken():
    webmaster = f'{TOP}<a href="mailto:webmaster@example.edu">Write</a>'
    assert read_profile(webmaster, contact=True).email is None
    own = f'{webmaster} <a href="mailto:ada.bruni@example.edu?subject=x">Write</a>'
    assert values(read_profile(own, contact=True), "email") == ["ada.bruni@example.edu"]


def test_the_owners_identifiers():
    links = f"""<a href="https://orcid.org/{ORCID}"><img alt=""></a> <a href="{SCHOLAR}">Google
    Scholar</a> <a href="https://dblp.org/pid/12/3456.html">DBLP</a>
    <p>With <a href="https://orcid.org/{OTHER_ORCID}">Wei Zhang</a>"""
    found = values(read_profile(TOP + links), "orcid", "scholar", "dblp")
    assert found == [ORCID, "abcdefgAAAAJ", "12/3456"]
    assert values(read_profile(f"{TOP}<p>ORCID: {ORCID}"), "orcid") == [ORCID]


@pytest.mark.parametrize(
    "html",
    [
        f'<p>I work with <a href="{SCHOLAR}">Wei Zhang</a>',
        f'<li>Wei Zhang (<a href="{SCHOLAR}">Google Scholar</a>)',
        f'<li>My student Wei Zhang (<a href="{SCHOLAR}">Scholar</a>)',
        f'<h2>Students</h2><p><a href="{SCHOLAR}">Scholar</a>',
        f'<p><a href="{SCHOLAR}">Scholar</a><p><a href="{SCHOLAR[:-1]}C">Scholar</a>',
        '<a href="https://example.org/?scholar.google.com/citations?user=abcdefgAAAAJ">Scholar</a>',
    ],
)
def test_an_id_that_may_be_anothers_is_not_given(html):
    assert read_profile(TOP + html).scholar is None


@pytest.mark.parametrize(
    ("text", "phrase", "form"),
    [
        (
            "at the University of California, San Diego Office",
            "University of California, San Diego",
            "university",
        ),
        ("Department of Computer Science Rice University", "Rice University", "university"),
        (
            "Department of Computer Science Rice University",
            "Department of Computer Science",
            "unit",
        ),
        ("Ada Bruni, PhD Associate Professor of History", "Associate Professor", "rank"),
        ("a Ph.D. candidate in", "Ph.D. candidate", "rank"),
        ("Irvine, CA 92697 (949) 555-0100", "(949) 555-0100", "number"),
        ("E-mail: ada at cs dot example dot edu Office", "ada at cs dot example dot edu", "email"),
    ],
)
def test_phrases(text, phrase, form):
    tokens = tokenise(text)
    found = {text[tokens.starts[a] : tokens.end(b - 1)]: kind for a, b, kind in phrases_in(tokens)}
    assert found.get(phrase) == form


def test_years_and_postcodes_are_not_numbers_to_call():
    assert phrases_in(tokenise("from 1709-1784, at 92697-3425")) == []


def test_a_riddle_is_left_as_written():
    assert plain_email("ada(AT)example.edu") == "ada@example.edu"
    assert plain_email("my last name at example.edu") == "my last name at example.edu"


@given(st.text(max_size=120) | st.binary(max_size=120))
def test_any_input_gives_a_profile(html):
    assert isinstance(read_profile(html, contact=True), Profile)


def test_the_command(tmp_path):
    page = tmp_path / "page.html"
    page.write_text(CARD)
    arguments = ["read-homepage", str(page), "--url", "https://example.edu/~abruni/"]
    shown = CliRunner().invoke(commands, arguments)
    assert shown.exit_code == 0
    assert "Department of History" in shown.stdout
    assert "555" not in shown.stdout
    entry = json.loads(CliRunner().invoke(commands, [*arguments, "--json", "--contact"]).stdout)
    assert entry["profile"]["email"]["value"] == "abruni@example.edu"
    page.write_text("<title>Homework 3</title><p>The assignment is due before the lecture.")
    assert CliRunner().invoke(commands, ["read-homepage", str(page)]).exit_code == 1


def test_the_research_description_stops_before_papers_and_holds_no_contact_details():
    body = """<h2>Forschungsschwerpunkte</h2><ul><li>Stadtgeschichte<li>Geschichte der Armut</ul>
    <p>Write to abruni@example.edu or call +39 011 555 0100.<h2>Publikationen (Auswahl)</h2>
    <h3>Aufsätze</h3><p>Machine learning, data mining and neural networks for databases, 2019."""
    said = read_profile(TOP + body, contact=True).research.value
    assert "Geschichte der Armut" in said
    assert not [word for word in ("abruni", "555", "neural", "Publi") if word in said]


def test_the_command_shows_the_research_description_and_the_papers(tmp_path):
    more = """<p>My research interests include the history of trade in salt.<h2>Publications</h2>
    <p>Ada Bruni et al. Salt roads of the western Alps. Past and Present, 2019."""
    (tmp_path / "page.html").write_text(CARD + more)
    shown = CliRunner().invoke(commands, ["read-homepage", str(tmp_path / "page.html")]).stdout
    assert "research:     My research interests include the history of trade in salt." in shown
    assert "2019 Salt roads of the western Alps [Ada Bruni, …]" in shown
