import pytest

from byline.errors import BylineError
from byline.sources import identifiers
from byline.sources.fields import plain_text, printed_number

ORCID = "0000-0002-1825-0097"
SICI = "10.1002/(sici)1097-4571(199806)49:8<693::aid-asi4>3.0.co;2-#"


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("10.5555/AB1", "10.5555/ab1"),
        ("DOI: 10.5555/ab1.", "10.5555/ab1"),
        ("http://dx.doi.org/10.5555%2Fab1?utm=x#top", "10.5555/ab1"),
        ("(see doi:10.5555/a(1)b).", "10.5555/a(1)b"),
        ("{10.5555/a(1)}", "10.5555/a(1)"),
        ("10.5555/\u200bab1", "10.5555/ab1"),
        (f"https://doi.org/{SICI}", SICI),
        ("10.5555/", None),
        ("110.5555/x", None),
        ("n/a", None),
    ],
)
def test_doi(text, bare):
    assert identifiers.doi(text) == bare


def test_a_doi_survives_its_own_link():
    assert "#" not in identifiers.doi_url(SICI)
    assert identifiers.doi(identifiers.doi_url(SICI)) == SICI


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (f"https://orcid.org/{ORCID}/", ORCID),
        ("0000 0002 1825 0097", ORCID),
        ("0000000218250097", ORCID),
        ("0000-0002-1694-233x", "0000-0002-1694-233X"),
        ("0000-0002-1825-0098", None),
        ("0000-0000-0000-0000", None),
    ],
)
def test_orcid(text, found):
    assert identifiers.orcid(text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("2203.01808v3", "2203.01808"),
        ("arXiv preprint arXiv:2203.01808", "2203.01808"),
        ("https://arxiv.org/pdf/hep-th/9711200v2.pdf", "hep-th/9711200"),
        ("arXiv:math.GT/0309136", "math/0309136"),
        ("10.48550/arXiv.2203.01808", "2203.01808"),
        ("CoRR, abs/1206.5538", "1206.5538"),
        ("10.1145/2203.01808", None),
        ("2213.01808", None),
    ],
)
def test_arxiv_id(text, found):
    assert identifiers.arxiv_id(text) == found


@pytest.mark.parametrize(
    ("scheme", "text", "value"),
    [
        ("orcid", f" ORCID: {ORCID} ", ORCID),
        ("scholar", "https://scholar.google.it/citations?hl=it&user=-bC_efgAAAAJ", "-bC_efgAAAAJ"),
        ("scholar", "abcdefgAAAAJ&hl=en", "abcdefgAAAAJ"),
        ("openalex", "https://openalex.org/authors/a5000000001", "A5000000001"),
        ("dblp", "https://dblp.uni-trier.de/pid/12/3456-2.html", "12/3456-2"),
        ("dblp", "b/AdaBruni", "b/AdaBruni"),
        ("semanticscholar", "https://www.semanticscholar.org/author/A.-Bruni/123?sort=x", "123"),
        ("inspire", "A.M.Bruni.2", "A.M.Bruni.2"),
        ("inspire", "https://inspirehep.net/authors/1001?ui=1", "1001"),
        ("arxiv", "https://arxiv.org/a/bruni_a_1.html", "bruni_a_1"),
    ],
)
def test_person_id(scheme, text, value):
    assert identifiers.person_id(scheme, text) == f"{scheme}:{value}"
    assert identifiers.guess_person_id(f"{scheme}:{value}") == f"{scheme}:{value}"


@pytest.mark.parametrize(
    ("scheme", "text", "complaint"),
    [
        ("orcid", "0000-0002-1825-0098", "check digit"),
        ("scholar", "abc", "12 characters"),
        ("openalex", "W5000000001", "author id"),
        ("openalex", "A9999999999", "placeholder"),
        ("dblp", "../../etc", "DBLP id"),
        ("isni", "1", "Use one of"),
    ],
)
def test_a_bad_person_id_is_explained(scheme, text, complaint):
    with pytest.raises(BylineError, match=complaint):
        identifiers.person_id(scheme, text)


def test_only_evident_ids_are_guessed():
    assert identifiers.guess_person_id(ORCID) == f"orcid:{ORCID}"
    assert identifiers.guess_person_id("A5000000001") == "openalex:A5000000001"
    assert identifiers.guess_person_id("abcdefgAAAAJ") == "scholar:abcdefgAAAAJ"
    for text in ("Ada Bruni", "Michelangelo", "MILOSAVLEVIC", "staff.csv", "12345"):
        assert identifiers.guess_person_id(text) is None


def test_only_web_addresses_are_kept():
    found = identifiers.web_urls("javascript:alert(1)", "https://a.test/", None, "https://a.test/")
    assert found == ("https://a.test/",)


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("CO<sub>2</sub> in <i>E. coli</i>", "CO2 in E. coli"),
        ("<jats:title>Aim</jats:title><jats:p>To test.</jats:p>", "Aim To test."),
        ("&amp;lt;i&amp;gt;R&amp;amp;D&amp;lt;/i&amp;gt;", "R&D"),
        ('<math><mi>x</mi><annotation encoding="tex">x</annotation></math>-rays', "x-rays"),
        ("if a<b and c>d, p < 0.05", "if a<b and c>d, p < 0.05"),
        ("R&notes", "R&notes"),
        ("\u202aTwo\u202c\x00\ud800\n\xa0 words ", "Two words"),
    ],
)
def test_plain_text(marked, plain):
    assert plain_text(marked) == plain


def test_counts_in_any_language():
    assert {printed_number(text) for text in ("1234", "1,234", "1.234", "1\xa0234", "١٢٣٤")} == {
        1234
    }
    assert {printed_number(text) for text in ("", "-1", "1.5", "many")} == {None}
