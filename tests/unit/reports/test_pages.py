from dataclasses import replace

import pytest
from lxml import html

from byline.authors.extraction import Evidence
from byline.indices.catalogue import ALL_KEYS
from byline.indices.rules import Rules
from byline.records import Candidate, Count, RankedCandidate
from byline.results.assessment import Status
from byline.results.method import Method
from byline.results.work import Claim
from interfaces.reports.files.folder import write_folder
from interfaces.reports.html import pages
from tests.unit.reports.making import METHOD, ada, failed, judged, listing, report, someone, title


def parsed(path):
    page = html.fromstring(path.read_bytes())
    page.find(".//style").drop_tree()
    return page


def page_of(folder, result, **options):
    write_folder(result, folder, **options)
    return parsed(folder / "report.html")


def words(element):
    return " ".join(element.text_content().split())


def with_claim(person, claim):
    assessment, (first, *rest), byline = person
    work = replace(first.work, claims=(claim, *first.work.claims))
    return assessment, (replace(first, work=work), *rest), byline


def test_a_page_needs_nothing_else_and_its_links_lead_somewhere(tmp_path):
    people = ada(field="Law"), ada(field="Law"), failed(field="Law")
    page = page_of(tmp_path, report(*people, method=judged(0.9)), rank=True)
    assert not page.xpath("//script | //link | //img | //*[@src or @style]")
    assert not page.xpath("//@*[starts-with(name(), 'on')]")
    assert "url(" not in (tmp_path / "report.html").read_text("utf-8")
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {"verdicts", "units", "fields", "rankings"} <= set(ids)
    assert {link.removeprefix("#") for link in page.xpath("//a/@href")} <= set(ids)


def test_outside_text_stays_text(tmp_path):
    markup = '"><script>x</script>{0}{{ 1 }}'
    evidence = Evidence(xpath=markup, ereg=markup, text=markup)
    person = someone(listing(1, 5, title=markup, venue=markup), name=markup, department=markup)
    person = with_claim(person, Claim("javascript:x()", "tnr", Count(2, 2), 2, True, evidence))
    page = page_of(tmp_path, replace(report(person, ada()), title=markup))
    assert not page.xpath("//script")
    assert all(link.startswith("#") for link in page.xpath("//@href"))
    assert page.findtext(".//h1") == page.findtext(".//code") == markup


def test_a_person_has_their_core_their_open_papers_and_the_evidence(tmp_path):
    evidence = Evidence(xpath="//ul/li", text="Ada Bruni, Li Coa")
    claim = Claim("https://press.example/1", "xpr", Count(2, 2), 2, True, evidence)
    page = page_of(tmp_path, report(with_claim(ada(), claim)))
    assert page.xpath("//path[@class='bars-core']/@d")[0].count("M") == 3
    assert page.xpath("//td[@class='no core']/text()") == ["1", "2", "3"]
    assert f"hm 0.75–1.00: settle 1 paper: [2] [2] {title(2)} needs number of authors" in words(
        page
    )
    trace = page.get_element_by_id("list-1-1")
    assert "https://press.example/1" in trace.xpath(".//@href")
    assert all(part in words(trace) for part in ("XPR", "//ul/li", "Ada Bruni, Li Coa"))
    assert not page.xpath("//*[@id='researchers' or @id='units']")


def test_without_h_nothing_shows_it(tmp_path):
    method = replace(METHOD, keys=("papers", "citations"))
    page = page_of(tmp_path, report(ada(), ada(), ada(), method=method), rank=True)
    assert page.xpath("//path[@class='bars-plain']")
    assert not page.xpath("//*[contains(@class, 'core') or contains(@class, 'corner')]")
    assert not {"h", "h-core"} & set(" ".join(page.itertext()).split())


def test_rankings_come_only_on_request(tmp_path):
    assert "Rankings" not in words(page_of(tmp_path, report(ada(), ada())))


def test_failed_and_ambiguous_people_have_reasons_and_no_figures(tmp_path):
    option = RankedCandidate(Candidate("openalex", "A7", "W. Wang"), ("same name",))
    page = page_of(tmp_path, report(failed(), failed("Wei Wang", Status.AMBIGUOUS, (option,))))
    assert set(map(words, page.xpath("//*[@id='researchers']//td[@class='n']"))) == {"unknown"}
    assert "The source refused." in words(page.get_element_by_id("person-1"))
    assert "OpenAlex A7" in words(page.get_element_by_id("person-2"))


def test_an_undecided_verdict_names_its_papers_threshold_and_settings(tmp_path):
    text = words(page_of(tmp_path, report(ada(), method=judged(0.9))))
    assert f"1 paper would decide it. [2] {title(2)}" in text
    assert all(part in text for part in ("undecided (simulation)", "0.90", ": 30."))


@pytest.mark.parametrize(
    "method",
    [Method(Rules(2026), ALL_KEYS), Method(Rules(2026), ()), Method(Rules(2026, 2025, 2026))],
)
def test_any_method_suits_any_list(tmp_path, method):
    partial = someone(listing(1, 9), listing(2, None, year=None), about={"whole": False})
    people = someone(), someone(listing(1, None)), partial, ada(), failed()
    page = page_of(tmp_path, report(*people, method=method), rank=True)
    assert len(page.xpath("//article")) == 5
    assert len(page.xpath("//*[@id='researchers']//td[@class='n']")) == 5 * len(method.keys)


def test_a_big_roster_gets_pages_which_go_when_it_shrinks(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MOST_PEOPLE_IN_ONE_PAGE", 2)
    monkeypatch.setattr(pages, "MOST_ROWS_IN_ONE_PAGE", 2)
    people = [ada(staff_id=f"S{n}") for n in range(3)]
    page = page_of(tmp_path, report(*people, method=judged(1)), rank=True)
    assert not page.xpath("//article")
    for path in tmp_path.rglob("*.html"):
        links = [link for link in parsed(path).xpath("//@href") if not link.startswith("#")]
        assert links
        assert all((path.parent / link.partition("#")[0]).is_file() for link in links)
    assert "staff id S2" in words(parsed(tmp_path / pages.PAGES / "person-3.html"))
    write_folder(report(*people[:2]), tmp_path)
    assert not (tmp_path / pages.PAGES).exists()


def test_a_dossier_is_one_person_with_nothing_folded(tmp_path):
    result = report(someone(*(listing(n, n, cut=True) for n in range(12))), failed())
    pages.write_dossier(result, next(result.people(with_items=True)), tmp_path / "ada.html")
    page = parsed(tmp_path / "ada.html")
    assert not page.xpath("//details")
    assert len(page.xpath("//*[@class='trace']")) == 12
    assert "Ugo" not in words(page)
