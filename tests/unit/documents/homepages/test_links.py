import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.documents.homepages import Trap, Traps, canonical, page_key, visit
from byline.documents.homepages.addresses import MAX_VARIANTS

SITE = "https://history.example.edu"


@pytest.mark.parametrize("label", ["People", "Academic staff", "Mitarbeiter", "Docenti"])
def test_a_front_pages_link_to_its_people_comes_first(label):
    labels = ["News", "Admissions", "Courses", label, "Events", "Privacy"]
    html = "".join(f'<li><a href="/{text.split()[-1].lower()}/">{text}</a>' for text in labels)
    assert visit(SITE, f"<title>History</title><ul>{html}</ul>").links[0].text == label


def test_a_directorys_people_come_before_its_menu(directory):
    links = visit(f"{SITE}/people/", directory).links
    assert all("/people/" in link.url for link in links[:10])
    assert len(links) == 13


def test_a_homepages_own_publications_and_pdfs(homepage):
    seen = visit(f"{SITE}/~abruni/", homepage)
    assert seen.owner == "Ada Bruni"
    assert [link.url for link in seen.publication_lists] == [f"{SITE}/~abruni/pubs.html"]
    assert [link.url for link in seen.pdfs] == [f"{SITE}/~abruni/cv.pdf"]
    assert not any(link.url.endswith(".jpg") for link in seen.links)


def test_frames_redirects_and_the_base_are_followed():
    html = """<base href="/new/"><meta http-equiv="Refresh" content="0; URL=a.html">
    <frameset><frame src="b.html"></frameset>"""
    assert {link.url for link in visit(SITE, html).links} == {
        f"{SITE}/new/a.html",
        f"{SITE}/new/b.html",
    }


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("HTTP://Example.EDU:80/%7Eada/./a/../#top", "http://example.edu/~ada/"),
        ("http://a.edu/p;jsessionid=AB?b=2&utm_source=x&a=1&PHPSESSID=9", "http://a.edu/p?a=1&b=2"),
        ("http://user:word@a.edu:8080/é x?sid=12", "http://a.edu:8080/%C3%A9%20x?sid=12"),
        ("mailto:ada@example.edu", None),
        ("javascript:go()", None),
        ("http://[broken/", None),
        ("http://a.edu:port/", None),
    ],
)
def test_canonical(written, meant):
    assert canonical(written) == meant


@given(st.text("ab/.?&=#~ é", max_size=20))
def test_canonical_is_settled_at_once(path):
    once = canonical(f"{SITE}/{path}")
    assert canonical(once) == once


def test_spellings_of_one_page_share_a_key():
    assert page_key("http://www.a.edu/~ada") == page_key("https://a.edu/~ada/index.html")


@pytest.mark.parametrize(
    ("path", "trap"),
    [
        ("/calendar/2031/05/", Trap.CALENDAR),
        ("/events/?tribe-bar-date=2031-05-01", Trap.CALENDAR),
        ("/show.php?month=5&year=2031", Trap.CALENDAR),
        ("/a/b/a/b/c", Trap.REPEATING_PATH),
        ("/" + "x" * 700, Trap.TOO_LONG),
        ("/w/index.php?title=Ada&oldid=12", Trap.HISTORY),
        ("/doku.php?id=start&do=revisions", Trap.HISTORY),
        ("/files/?C=M;O=A", Trap.SORT_ORDER),
        ("/people?sort=name", Trap.SORT_ORDER),
        ("/wp-login.php?redirect_to=x", Trap.ACTION),
        ("/people/people/ada", None),
        ("/people?page=2", None),
        ("/people/2019/ada-bruni", None),
        ("/profile.php?id=20190512", None),
        ("/staff/mary-day", None),
    ],
)
def test_traps_that_an_address_shows(path, trap):
    assert Traps().judge(SITE + path) is trap


def test_variants_are_followed_only_while_they_give_homepages():
    traps = Traps()
    barren = [traps.judge(f"{SITE}/list?page={n}") for n in range(2 * MAX_VARIANTS)]
    assert barren.count(None) == MAX_VARIANTS
    assert traps.judge(f"{SITE}/list?page=0") is None
    for number in range(3 * MAX_VARIANTS):
        assert traps.judge(f"{SITE}/profile/{number}") is None
        traps.reward(f"{SITE}/profile/{number}")
