"""Each decision does what its form says, to those whom it names, and stays until it is undone."""

from dataclasses import replace
from datetime import date

import pytest

from application.methods import build_exercise
from byline.records import Kind, Member
from byline.results.lists import ListFailure
from tests.support.pipeline import listing, member
from tests.web.browsing import Client, parsed, text, texts

ADA, CARLO = member("Ada Bruni", openalex="A1"), member("Carlo Dalla", openalex="A2")
EVA = Member("Eva Fermo", files=("eva.csv",))
TIDES = listing("Tidal heating of icy moons", 30, doi="10.5555/tides")
REEFS = listing("Coral reefs under warming seas", 20)
TOPICS = ("basalt", "comets", "deltas", "eskers", "fjords", "geysers", "lagoons", "moraines")


class Office:
    """Uses the forms that the pages offer, as an officer or a researcher would."""

    def __init__(self, bench, staff, app):
        self.bench, self.staff, self.app = bench, staff, app

    def person(self, who):
        return f"/runs/{self.bench.run.id}/people/{self.bench.people()[who.name].researcher_id}"

    def paper(self, who, title, row=0, client=None):
        page = (client or self.staff).page("/my" if client else self.person(who))
        links = page.css("table.papers td:nth-child(2) > a")
        return [a.attrib["href"] for a in links if title in text(a, "a")][row]

    def send(self, address, form, status=200, client=None, **typed):
        client = client or self.staff
        (found,) = client.page(address).css(f"{form} form")
        hidden = {e.attrib["name"]: e.attrib["value"] for e in found.css("[type=hidden]")}
        fields = hidden | {"why": "Checked"} | typed
        return parsed(client.post(found.attrib["action"], data=fields), status)

    def answer(self, topic, **typed):
        review = f"/runs/{self.bench.run.id}/review"
        offered = self.staff.page(review).css(f"[data-topic={topic}] [name=kind]::attr(value)")
        assert typed["kind"] in offered.getall()
        return self.send(review, f"[data-topic={topic}]", **typed)

    def questions(self):
        review = self.staff.page(f"/runs/{self.bench.run.id}/review")
        return review.css(".question::attr(data-topic)").getall()

    def undo(self, number):
        parsed(self.staff.submit(f"/decisions/{number}/undo", why="A slip"))

    def researcher(self, who):
        client = Client(self.app)
        client.page(text(parsed(self.staff.submit(f"{self.person(who)}/links", days=9)), ".secret"))
        return client

    def appeal(self, address, form, client, **typed):
        self.send(address, form, client=client, **typed)
        self.send("/appeals", ".appeal", ruling="accept")

    def figures(self, who, *keys):
        return [self.bench.figure(who.name, key) for key in keys or ("papers", "citations")]

    def upload(self, *rows):
        self.bench.files["eva.csv"] = "\n".join(["Title,Authors,Year,Citations", *rows]).encode()
        self.bench.evaluate(EVA)

    def crawl(self, *papers, people=(ADA,), **method):
        self.bench.answers["openalex", "A1"] = list(papers)
        self.bench.evaluate(*people, refresh=True, **method)

    def lapsed(self, who):
        pages = map(self.staff.page, ("/decisions", self.person(who)))
        return [len(page.css(".entry .lapsed")) for page in pages]


@pytest.fixture
def office(bench, staff, app):
    return Office(bench, staff, app)


def test_typed_names_do_not_change_a_colleagues_paper(office, bench):
    names = ["Carlo Dalla", "Ada Bruni", *(f"Ugo Ner{a}{b}" for a in "aeiouy" for b in "bcdlmn")]
    bench.answers["openalex", "A2"] = [listing(TIDES.title, 30, "; ".join(names), doi=TIDES.doi)]
    office.crawl(REEFS, people=(ADA, CARLO))
    before = bench.people()[CARLO.name]
    typed = {"title": TIDES.title, "byline": "; ".join(names[:3]), "doi": TIDES.doi, "year": 2020}
    office.send(office.person(ADA), "#add", **typed)
    assert bench.people()[CARLO.name].indices == before.indices
    office.crawl(REEFS, people=(ADA, CARLO))
    assert bench.people()[CARLO.name].indices == before.indices
    assert bench.people()[ADA.name].items[1].work.authors.low == len(names)


def test_what_is_decided_on_a_merged_work_stays_with_the_paper_that_it_names(office, bench):
    office.crawl(TIDES, REEFS)
    other = bench.people()[ADA.name].items[1].work_key
    office.send(office.paper(ADA, "Tidal"), "#merge", other=other)
    (merged,) = bench.people()[ADA.name].items
    for form, typed in (("count", {"authors": 9}), ("year", {"year": 1999})):
        office.send(office.paper(ADA, merged.title), f"#{form}", **typed)
    office.send(office.paper(ADA, merged.title), "#citations", citations=45)
    office.undo(1)
    facts = {i.title: (p.authors.low, p.year) for p, i in bench.people()[ADA.name].papers}
    assert facts.pop(merged.title) == (9, 1999) and list(facts.values()) == [(2, 2020)]
    assert office.figures(ADA) == [2, 50] and office.lapsed(ADA) == [1, 1]


def test_decisions_follow_their_rows_when_a_file_writes_the_names_another_way(office, bench):
    def upload(eva, ugo, pia):
        office.upload(
            f'Origins of basalt in the deep mantle,"{eva}; {ugo}",2019,10',
            f'Origins of basalt in the deep mantle,"{eva}; {ugo}; {pia}",2020,4',
            f'Editorial,"{ugo}; {eva}",2018,7',
            f'Comets and their tails,"{eva}; {ugo}",2017,2',
        )

    upload("Eva Fermo", "Ugo Neri", "Pia Oro")
    leaving = bench.people()[EVA.name].items[0].key
    office.send(office.paper(EVA, "basalt"), "#split", listings=leaving)
    office.send(office.paper(EVA, "Editorial"), "#reject")
    office.send(office.paper(EVA, "Comets"), "#count", authors=5)
    decided = office.figures(EVA, "papers", "citations", "hm")
    for names in (("Fermo, E.", "Neri, U.", "Oro, P."), ("FERMO EVA", "NERI UGO", "ORO PIA")):
        upload(*names)
        assert office.figures(EVA, "papers", "citations", "hm") == decided
        assert len(office.staff.page(office.person(EVA)).css("#decisions .entry")) == 3
        assert office.lapsed(EVA) == [0, 0] and "duplicate" not in office.questions()
    assert decided[:2] == [3, 16]


def test_a_decision_whose_paper_is_gone_says_so_and_applies_when_it_returns(office):
    rows = [f"Origins of {topic},Eva Fermo; Ugo Neri,2019,10" for topic in TOPICS]
    office.upload(*rows)
    office.send(office.paper(EVA, "basalt"), "#reject")
    office.send(office.paper(EVA, "comets"), "#year", year=2001)
    office.upload(*rows[2:], "Origins of tides,Eva Fermo,2019,20")
    assert office.lapsed(EVA) == [2, 2]
    office.upload(*(row.replace("Eva Fermo; Ugo Neri", "E Fermo; U Neri") for row in rows))
    assert office.lapsed(EVA) == [0, 0] and office.figures(EVA) == [7, 70]


@pytest.mark.parametrize("row", [0, 1])
def test_rejecting_one_row_of_a_pair_leaves_the_other(office, row):
    office.crawl(REEFS, again := listing(REEFS.title, 3, native_id="again"))
    office.send(office.paper(ADA, "Coral", row), "#reject")
    office.crawl(REEFS, again)
    assert office.figures(ADA) == [1, [3, 20][row]]
    office.send(office.paper(ADA, "Coral"), "#confirm")
    assert office.figures(ADA) == [1, [3, 20][row]]
    office.send(office.person(ADA), "#rejected")
    assert office.figures(ADA) == [2, 23]


def test_identical_rows_are_both_shown_and_can_be_split_or_rejected_singly(office):
    rows = [f"Origins of basalt in the mantle,Eva Fermo; Ugo Neri,2019,{n}" for n in (10, 4)]
    office.upload(*rows)
    review = office.staff.page(f"/runs/{office.bench.run.id}/review")
    assert [row.split()[-2] for row in texts(review, ".rows li")] == ["10", "4"]
    office.answer("duplicate", kind="split")
    office.upload(*(row.replace("Eva Fermo; Ugo Neri", "E Fermo; U Neri") for row in rows))
    assert office.figures(EVA) == [2, 14] and not office.questions()
    office.undo(1)
    assert office.figures(EVA) == [(1, 2), (10, 14)]
    office.send(office.paper(EVA, "basalt"), "#reject")
    assert office.figures(EVA) == [1, 4]
    office.upload(rows[1])
    assert office.figures(EVA) == [1, 4] and office.lapsed(EVA) == [1, 1]


def test_review_asks_for_the_citations_of_merged_copies(office):
    office.crawl(REEFS, listing(REEFS.title, 3, native_id="again"))
    office.answer("duplicate", kind="merge")
    office.answer("citations", kind="citations", citations=22)
    assert office.figures(ADA) == [1, 22] and not office.questions()
    office.undo(2)
    assert office.figures(ADA) == [1, (20, 23)]


def test_a_citation_count_is_appealed_for_one_person_and_outlives_a_recrawl(office, bench):
    bench.answers["openalex", "A2"] = [TIDES]
    office.crawl(TIDES, people=(ADA, CARLO))
    ada = office.researcher(ADA)
    office.appeal(office.paper(ADA, "Tidal", client=ada), "#citations", ada, citations=41)
    office.crawl(replace(TIDES, citations=31), people=(ADA, CARLO))
    assert (office.figures(ADA), office.figures(CARLO)) == ([1, 41], [1, 30])
    office.send(office.paper(ADA, "Tidal"), "#citations", citations=42)
    assert office.figures(ADA) == [1, 42]
    assert bench.people()[ADA.name].assessment.sources == ("decision", "openalex")


@pytest.mark.parametrize(("kind", "outcome"), [("admit", "pass"), ("exclude", "fail")])
def test_a_ruling_settles_a_paper_of_the_deadlines_year(office, bench, kind, outcome):
    table = b"sector,associate articles,associate citations,associate h\nall,1,10,5\n"
    asn = build_exercise("asn", "", "2020-06-30", ("t.csv", table), ["rank=associate"])
    ada = replace(ADA, field="Geo")
    office.crawl(replace(TIDES, kind=Kind.ARTICLE), people=[ada], exercise=asn)
    assert bench.people()[ADA.name].verdict.outcome == "undecided"
    office.answer("admission", kind=kind)
    assert (bench.people()[ADA.name].verdict.outcome, office.figures(ADA)) == (outcome, [1, 30])
    office.crawl(
        replace(TIDES, kind=Kind.ARTICLE),
        people=[ada],
        exercise=replace(asn, deadline=date(2020, 9, 30)),
    )
    assert bench.people()[ADA.name].verdict.outcome == "undecided"


def test_a_held_list_names_every_missing_paper_and_stays_refused(office):
    papers = [listing(f"Origins of {topic}", 10) for topic in TOPICS]
    office.crawl(*papers)
    office.crawl(papers[0])
    review = office.staff.page(f"/runs/{office.bench.run.id}/review")
    assert texts(review, ".missing li") == [each.title for each in papers[1:]]
    office.answer("change", kind="refuse")
    office.crawl(replace(papers[0], citations=11))
    assert office.figures(ADA) == [8, 80] and not office.questions()
    office.crawl(*papers[:2])
    assert office.questions() == ["change"]


def test_a_file_that_is_someone_elses_can_be_refused(office):
    office.upload(*(f"Origins of {topic},Pia Oro; Ugo Neri,2019,10" for topic in TOPICS))
    office.send(office.person(EVA), "#refuse")
    assert office.figures(EVA) == [None, None] and not office.questions()
    office.undo(1)
    assert office.questions() == ["change"]


def test_a_rejected_paper_can_be_appealed(office):
    office.crawl(TIDES, REEFS)
    office.send(office.paper(ADA, "Tidal"), "#reject", why="A private remark")
    ada = office.researcher(ADA)
    assert "private remark" not in ada.get("/my").text
    office.send("/my", "#rejected", client=ada)
    linked = office.staff.page(office.staff.page("/appeals").css(".appeal h2 a").attrib["href"])
    assert TIDES.title in text(linked, "#rejected")
    office.send("/appeals", ".appeal", ruling="accept")
    assert office.figures(ADA) == [2, 50]


@pytest.mark.parametrize("year", [2019, 2020], ids=["identical", "another year"])
def test_an_appeal_on_one_row_finds_it_in_a_later_file(office, year):
    def upload(names):
        rows = ((2019, 10), (year, 4))
        office.upload(*(f"Origins of basalt in the deep mantle,{names},{y},{n}" for y, n in rows))

    upload("Eva Fermo; Ugo Neri")
    eva = office.researcher(EVA)
    office.send(office.paper(EVA, "basalt", 1, eva), "#reject", client=eva)
    upload("E Fermo; U Neri")
    office.send("/appeals", ".appeal", ruling="accept")
    assert office.figures(EVA) == [1, 10]


def test_a_person_with_no_data_can_report_a_paper(office, bench):
    bench.answers["openalex", "A1"] = ListFailure("No such profile.")
    bench.evaluate(ADA)
    paper = {"title": "A monograph on loess", "byline": "Ada Bruni", "citations": 6}
    office.appeal("/my", "#add", office.researcher(ADA), **paper)
    assert office.figures(ADA) == [(1, None), (6, None)]
    office.undo(1)
    assert office.figures(ADA) == [None, None]


def test_an_orcid_adds_a_list_for_someone_who_has_only_a_scholar_profile(office, bench):
    ada, orcid = member(ADA.name, scholar="abcdefghAAAA"), "0000-0002-1825-0097"
    bench.answers["scholar", "abcdefghAAAA"] = [replace(REEFS, source="scholar")]
    bench.answers["openalex", orcid] = [TIDES]
    bench.evaluate(ada)
    office.appeal("/my", "#choose", office.researcher(ada), profile=orcid)
    bench.finish(bench.run)
    assert office.figures(ada) == [2, 50]
    office.undo(1)
    assert office.figures(ada) == [1, 20]
    bench.evaluate(ada, sources=("scholar",))
    office.send("/my", "#choose", 400, office.researcher(ada), profile=orcid)


def test_unlikely_values_are_not_taken_without_a_question(office, bench):
    office.crawl(TIDES)
    office.send(office.person(ADA), "#add", 400, title="A monograph on loess", year=2205)
    office.send(office.paper(ADA, "Tidal"), "#year", 400, year=2205)
    asked = office.send(office.paper(ADA, "Tidal"), "#count", 400, authors=1).css("main form")
    assert office.figures(ADA, "papers", "hm") == [1, 0.5]
    fields = {each.attrib["name"]: each.attrib["value"] for each in asked.css("input")}
    parsed(office.staff.post(asked.attrib["action"], data=fields))
    assert office.figures(ADA, "hm") == [1]


def test_a_decision_on_a_finished_run_keeps_its_grouping_and_descriptions(office, bench):
    dunes = listing("Migration of barchan dunes", 9, "Ada Bruni; Carlo Dalla; ...")
    office.crawl(TIDES, REEFS, dunes)
    first, before = bench.run, bench.people()
    later = listing(dunes.title, 9, "Ada Bruni; Carlo Dalla; Ugo Neri", year=2021)
    office.crawl(TIDES, replace(TIDES, native_id=REEFS.title), later, roster="other")
    bench.run = first
    office.send(office.paper(ADA, "barchan"), "#type", type="chapter")
    paper = bench.people()[ADA.name].assessment.record.papers[2]
    assert (paper.kind, paper.year, paper.authors.high) == ("chapter", 2020, None)
    office.send(office.paper(ADA, "Coral"), "#reject")
    assert office.figures(ADA) == [2, 39]
    office.undo(1), office.undo(2)
    assert bench.people() == before


def test_the_chart_joins_two_who_are_one_person(office, bench):
    office.upload("Origins of basalt,Eva Fermo; Ugo Neri,2019,10")
    former, hall = office.person(EVA), replace(EVA, name="Eva Hall", other_names=("E Fermo",))
    bench.evaluate(hall)
    page = office.send(office.person(hall), "#same", former="Fermo")
    assert page.css("#history tbody a::attr(href)").getall() == [office.person(hall), former]


def test_the_log_is_searched_and_links_to_people_and_papers(office, bench, byline):
    bench.answers["openalex", "A2"] = [TIDES]
    office.crawl(TIDES, REEFS, people=(ADA, CARLO))
    office.send(office.paper(ADA, "Tidal"), "#count", authors=4, why="Her Überstunden")
    office.send(office.paper(ADA, "Coral"), "#reject")
    for search, found in {"dalla": [1], "bruni": [2, 1], "überst": [1], "CORAL ada": [2]}.items():
        shown = office.staff.page("/decisions", search=search).css(".entry::attr(id)").getall()
        assert shown == [f"decision-{number}" for number in found]
    links = office.staff.page("/decisions").css("#decision-1 a::attr(href)").getall()
    assert links == [office.paper(ADA, "Tidal"), office.person(ADA), office.person(CARLO)]
    assert len(byline("decide", "log", "dalla").split("Decision ")) == 2
    carlo = office.researcher(CARLO)
    for address in ("/my", office.paper(CARLO, "Tidal", client=carlo)):
        assert "Überstunden" not in carlo.get(address).text
