"""Who is proposed, with which papers, and what becomes of a review."""

from dataclasses import replace

import pytest

from application.discovery import discoveries
from byline.errors import BylineError
from byline.results.keys import listing_id
from byline.sources.files import read_files
from byline.sources.roster import read_roster
from interfaces.reports.files.discovered_roster import roster_files, write_files
from models.discovery.proposals import Review
from tests.integration.discovery.department import (
    DUNES,
    MARSH,
    ORCID,
    REEFS,
    TIDES,
    article,
    homepage,
    links,
    page,
    papers,
    pdf,
)
from tests.support.pipeline import listing, member


def titles(proposal):
    return [paper.listing.title for paper in proposal.papers]


def staff(crawling, pages):
    crawling.replies |= pages | {"/people/": page("Faculty", links((p, "Profile") for p in pages))}
    crawling.discover("/people/")
    return [each.proposal for each in crawling.proposed()]


def rule(crawling, name, review):
    chosen = discoveries.find_proposal(crawling.context, crawling.run, name)
    discoveries.review_proposals(
        crawling.context, crawling.run, [chosen.proposal], review, "the officer"
    )


def test_a_profile_and_a_personal_site_are_one_person_with_each_paper_once(crawling):
    ada = crawling.discover()["Ada Bruni"]
    assert [page.url.partition(".edu")[2] for page in ada.homepages] == [
        "/~bruni/",
        "/people/ada-bruni",
    ]
    assert (ada.profile.orcid.value, ada.profile.position.value) == (ORCID, "Associate Professor")
    assert titles(ada) == [TIDES, DUNES]
    good, broken = ada.pdfs
    assert good.is_article and good.title == TIDES and len(good.authors.people) == 3
    assert "damaged" in broken.problem


def test_references_lead_to_stored_works_and_to_proposed_papers(crawling):
    reefs = listing(REEFS, 5, "Kim Lund; Ivo Jensen", year=2015)
    crawling.answers["openalex", "A1"] = [reefs]
    crawling.evaluate(member("Kim Lund", openalex="A1"))
    ada = crawling.discover()["Ada Bruni"]
    dunes, stored, unknown = discoveries.references_of(crawling.context, ada)[ada.pdfs[0].id]
    assert dunes.target.title == DUNES and "Dunes do too [1]" in dunes.cited.contexts[0]
    assert stored.target.listing_id == listing_id(reefs)
    assert unknown.target is None


def test_namesakes_in_one_directory_stay_two_people(crawling):
    pages = {
        "/people/wei-wang": homepage("Wei Wang"),
        "/people/wei-wang-2": homepage("Wei Wang", position="Lecturer"),
    }
    first, second = staff(crawling, pages)
    assert "Another proposal fits this name" in first.notes[0] and first.key != second.key
    assert (
        len(
            read_roster(
                roster_files(crawling.proposed())[discoveries.ROSTER_FILE], discoveries.ROSTER_FILE
            ).members
        )
        == 2
    )


def test_a_name_that_fits_two_people_does_not_join_them(crawling):
    both = links([("/people/anna-rossi", "Anna"), ("/people/aldo-rossi", "Aldo")])
    pages = {"/~rossi/": homepage("A. Rossi", both)}
    pages |= {
        f"/people/{name.lower()}-rossi": homepage(f"{name} Rossi") for name in ("Anna", "Aldo")
    }
    assert [person.name for person in staff(crawling, pages)] == ["Aldo Rossi", "Anna Rossi"]


def test_a_groups_list_gives_each_member_only_their_own_papers(crawling):
    entries = [f"A. Bruni and G. Holm. {DUNES}. Geomorphology, 12:1-9, 2018."]
    entries += [f"C. Dalla and E. Fodor. {MARSH}. Estuaries, 4:33-41, 2019."]
    crawling.replies["/labs/coast/publications"] = page("Publications", papers(*entries))
    link = '<p>See my <a href="/labs/coast/publications">publications</a>.</p>'
    ada, carlo = staff(
        crawling,
        {"/~bruni/": homepage("Ada Bruni", link), "/~dalla/": homepage("Carlo Dalla", link)},
    )
    assert (titles(ada), titles(carlo)) == ([DUNES], [MARSH])
    assert crawling.asked.count("/labs/coast/publications") == 1


def test_a_whole_byline_without_them_is_not_their_paper(crawling):
    entries = [f"A. Bruni and G. Holm. {title}. Soils, 1:1-9, 2018." for title in (DUNES, TIDES)]
    entries += [f"C. Dalla and E. Fodor. {MARSH}. Estuaries, 4:33-41, 2019."]
    entries += [f"K. Lund et al. {REEFS}. Marine Biology, 3:10-19, 2015."]
    (ada,) = staff(crawling, {"/~bruni/": homepage("Ada Bruni", papers(*entries))})
    assert titles(ada) == [DUNES, TIDES, REEFS] and "left out: 1" in ada.notes[0]


def test_an_unlisted_pdf_is_a_paper_only_of_its_authors(crawling):
    crawling.replies["/~bruni/other.pdf"] = pdf(
        article("Ice in the Northern Fjords", "Kim Lund and Ivo Jensen")
    )
    reading = links([("tides.pdf", "Notes"), ("other.pdf", "Course reading")])
    (ada,) = staff(crawling, {"/~bruni/": homepage("Ada Bruni", reading)})
    assert titles(ada) == [TIDES] and len(ada.pdfs) == 2


def test_the_files_give_partial_lists_without_counts(crawling):
    crawling.discover()
    files = roster_files(crawling.proposed())
    roster = read_roster(files[discoveries.ROSTER_FILE], discoveries.ROSTER_FILE)
    ada = roster.members[0]
    assert not roster.problems and ada.identifier("orcid") == ORCID
    assert "coasts, tides and sediments" in str(ada.extra)
    (found,) = read_files([(name, files[name]) for name in ada.files])
    assert not found.whole and [each.citations for each in found.listings] == [None, None]
    assert [each.authors.count.high for each in found.listings] == [None, 2]


def test_a_cell_is_never_a_formula(crawling):
    crawling.discover()
    one = crawling.proposed()[0]
    written = roster_files([replace(one, proposal=replace(one.proposal, name="=1+1"))])[
        discoveries.ROSTER_FILE
    ]
    assert b"\n'=1+1," in written


def test_a_review_outlives_its_crawl_and_decides_who_is_written(crawling, tmp_path):
    def written(**options):
        write_files(tmp_path / "out", roster_files(crawling.proposed(), **options))
        roster = read_roster(
            (tmp_path / "out" / discoveries.ROSTER_FILE).read_bytes(), discoveries.ROSTER_FILE
        )
        return [each.name for each in roster.members], len(list(tmp_path.glob("out/*/*.json")))

    crawling.discover()
    assert written() == (["Ada Bruni", "Carlo Dalla", "Eva Fodor"], 2)
    rule(crawling, "dalla", Review.REJECTED)
    rule(crawling, "row 1", Review.ACCEPTED)
    crawling.discover(refresh=True)
    assert crawling.run.id == 2
    assert written() == (["Ada Bruni", "Eva Fodor"], 1)
    assert written(accepted_only=True) == (["Ada Bruni"], 1)
    (tmp_path / "out" / discoveries.ROSTER_FILE).write_text("name\nCorrected By Hand\n")
    with pytest.raises(BylineError, match="would be lost"):
        written()
