"""Search, referees and networks; and an analysis in a backup and after an erasure."""

import shutil
from dataclasses import replace

import pytest
from sqlalchemy import select

from application import maintenance, personal_data
from application.analysis import NetworkKind, questions, referees, start
from application.analysis.finished import NotAnalysed, open_analysis
from application.analysis.networks import build_network
from application.analysis.referee_lists import (
    open_referee_list,
    save_referee_list,
    saved_referee_lists,
)
from application.analysis.referees import RecentPapers, suggest_referees
from application.analysis.topic_names import rename_topic
from application.decisions.decide import decide
from application.runs import find_member
from byline.errors import BylineError
from byline.results.lists import ListFailure
from interfaces.reports.html.topic_trends import trend
from interfaces.web.app import create_app
from models.analysis import analyses
from models.analysis.values import TopicSummary, YearCount
from models.db import schema
from models.db.serialization import decompress
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind
from tests.integration.analysis import faculty
from tests.integration.analysis.faculty import SUBMISSIONS, analyse, answers_of
from tests.support.pipeline import SIGNED, Bench, listing, member
from tests.web.browsing import Client, text


def found(analysis, typed):
    hits = questions.search(analysis, typed, 50)
    return {one.person.name for one in hits.people}, len(hits.papers)


def test_search_needs_every_word_and_takes_nothing_as_an_operator(evaluated):
    analysis = analyse(evaluated)
    dunes = ({"Ada Bruni", "Carlo Dalla"}, 12)
    assert found(analysis, "barchan dunes") == found(analysis, "DUNE, Barchan") == dunes
    assert found(analysis, "gino he") == found(analysis, "Hé") == ({"Gino Hé"}, 10)
    for typed in (
        '"barchan',
        "barchan*",
        "-barchan",
        "!barchan & (dunes",
        "barchan:*",
        "^barchan\0",
    ):
        assert found(analysis, typed) == dunes
    for typed in (
        "barchan OR enzyme",
        "barchan | enzyme",
        "body:barchan",
        "'; DROP TABLE runs",
        "*",
    ):
        assert found(analysis, typed) == (set(), 0)
    assert "Gobi" in questions.search(analysis, "gobi", 1).papers[0].paper.title
    (first, *_) = questions.search(analysis, "ripple", 1).people[0].keyphrases
    assert "ripple" in first.text
    with pytest.raises(BylineError, match="10,000 characters"):
        found(analysis, "dune " * 3000)


def test_search_takes_an_address_and_text_without_spaces(embedded):
    answers_of(embedded, "Ada Bruni").append(listing("新月形沙丘的移动", 1, "Ada Bruni"))
    embedded.evaluate(*faculty.members(), refresh=True)
    analysis = analyse(embedded)
    assert found(analysis, "沙丘")[1] == found(analysis, "https://doi.org/10.1000/biology3")[1] == 1


def test_search_keeps_to_its_roster(embedded):
    analyse(embedded)
    embedded.evaluate(*faculty.members()[2:4], roster="biologists")
    assert found(analyse(embedded), "barchan") == (set(), 0)


def test_a_vague_or_unknown_name_is_refused_with_the_choices(embedded):
    analysis = analyse(embedded)
    for ask, typed, said in [
        (analysis.paper, "in the Gobi survey", "fits 3 papers"),
        (analysis.paper, "10.1000/none", "No paper"),
        (analysis.person, "Nobody", "Nobody on this roster"),
        (analysis.unit, "ology", "Biology; Geology"),
        (analysis.unit, "Law", "no department"),
    ]:
        with pytest.raises(BylineError, match=said):
            ask(typed)


def test_referees_leave_out_authors_coauthors_and_colleagues(embedded):
    analysis = analyse(embedded, count=3)
    moons, dunes = suggest_referees(analysis, SUBMISSIONS, "s.csv", 1).submissions
    assert [one.person.name for one in moons.referees] == ["Mara Neri"]
    left_out = {(one.person.name, one.kind) for one in dunes.conflicts}
    assert left_out >= {("Ada Bruni", "author"), ("Carlo Dalla", "coauthor")}
    assert not {"Ada Bruni", "Carlo Dalla"} & {one.person.name for one in dunes.referees}

    answers_of(embedded, "Mara Neri").append(listing("A note", 0, "M Neri; Zoe Quill", year=2025))
    embedded.evaluate(*faculty.members(), refresh=True)
    moons, _ = suggest_referees(analysis, SUBMISSIONS, "s.csv", 1).submissions
    left_out = {(one.person.name, one.kind) for one in moons.conflicts}
    assert left_out == {("Mara Neri", "coauthor"), ("Ida Lupo", "institution")}


def test_lists_that_ended_years_ago_still_show_their_last_coauthors(embedded):
    analysis = analyse(embedded, count=3)
    method = analysis.run.method
    later = replace(analysis.run, method=replace(method, rules=replace(method.rules, year=2040)))
    found = suggest_referees(replace(analysis, run=later), SUBMISSIONS, "s.csv", 1)
    left_out = {(one.person.name, one.kind) for one in found.submissions[1].conflicts}
    assert ("Carlo Dalla", "coauthor") in left_out
    assert found.since < 2026 and len(found.notes) == 1


def test_a_large_roster_s_papers_are_read_only_as_far_as_needed(embedded, monkeypatch):
    analysis = analyse(embedded, count=3)
    file = b"title,authors\nSand transport over barchan dunes and icy moons,Ada Bruni\n"
    monkeypatch.setattr(referees, "_CANDIDATES_PER_REFEREE", 100)
    expected = suggest_referees(analysis, file, "s.csv", 1)
    monkeypatch.setattr(referees, "_CANDIDATES_PER_REFEREE", 2)
    read, real = set(), RecentPapers.read
    monkeypatch.setattr(RecentPapers, "read", lambda self, ids: read.update(ids) or real(self, ids))
    assert suggest_referees(analysis, file, "s.csv", 1) == expected and len(read) < 6
    assert "coauthor" in {one.kind for one in expected.submissions[0].conflicts}


def test_an_earlier_run_of_a_replaced_roster_keeps_its_own_referees(embedded):
    first = embedded.run
    analyse(embedded)
    embedded.answers["openalex", "A77"] = [listing("Roman law", 1, "Ugo Zeta", year=2025)]
    embedded.evaluate(member("Ugo Zeta", openalex="A77"))
    earlier, latest = (open_analysis(embedded.context, run) for run in (first, embedded.run))
    moons, dunes = suggest_referees(earlier, SUBMISSIONS, "s.csv", 1).submissions
    assert [one.person.name for one in moons.referees] == ["Mara Neri"]
    assert ("Carlo Dalla", "coauthor") in {(one.person.name, one.kind) for one in dunes.conflicts}
    with pytest.raises(BylineError, match="Analyse again"):
        suggest_referees(latest, SUBMISSIONS, "s.csv", 1)


def test_a_saved_list_is_exported_and_erased_with_a_person_whom_it_names(embedded):
    context, run = embedded.context, embedded.run
    found = suggest_referees(analyse(embedded), SUBMISSIONS, "s.csv", 1)
    list_id = save_referee_list(context, run, "s.csv", found)
    assert open_referee_list(context, run, list_id)[1] == found
    mara = found.submissions[0].referees[0].person.id
    (row,) = personal_data.export(context, mara).other["referee_list_people"]
    assert row["times_suggested"] >= 1
    personal_data.erase(context, mara)
    assert saved_referee_lists(context, run) == []


def test_a_source_that_fails_later_hides_no_conflict(embedded):
    answers_of(embedded, "Mara Neri").append(listing("A note", 0, "M Neri; Zoe Quill", year=2025))
    people = [replace(one, staff_id=one.name) for one in faculty.members()]
    embedded.evaluate(*people, roster="by id", refresh=True)
    analysis = analyse(embedded)
    embedded.answers["openalex", "A99"] = ListFailure("The service is down.")
    embedded.evaluate(*people[:-1], replace(people[-1], ids=("openalex:A99",)), roster="by id")
    moons, _ = suggest_referees(analysis, SUBMISSIONS, "s.csv", 1).submissions
    assert ("Mara Neri", "coauthor") in {(one.person.name, one.kind) for one in moons.conflicts}


def test_a_paper_of_thousands_makes_no_clique(embedded):
    crowd = "; ".join([*faculty.PEOPLE, *(f"Ann Other{chr(97 + n % 26)}" for n in range(3000))])
    for own in embedded.answers.values():
        own.append(listing("Observation of a new boson", 9, crowd))
    embedded.evaluate(*faculty.members(), refresh=True)
    analysis = analyse(embedded)
    whole = build_network(analysis, NetworkKind.COAUTHORS)
    assert (len(whole.network.links), len(whole.network.left_out)) == (3, 1)
    heads = {faculty.subject_of(one.keyphrases[0]) for one in whole.communities}
    assert heads == set(faculty.SUBJECTS)
    (cites,) = build_network(analysis, NetworkKind.CITATIONS).network.links
    assert (cites.source, cites.target) == tuple(str(analysis.person(n)) for n in ("Eva", "Ada"))
    assert len(build_network(analysis, NetworkKind.COAUTHORS, "Biology").network.nodes) == 2
    with pytest.raises(BylineError, match="Choose a department"):
        build_network(analysis, NetworkKind.PAPERS, most=10)


def test_a_trend_pools_thin_years_by_their_papers():
    years = [YearCount(2000, 1), YearCount(2001, 9), YearCount(2002, 2), YearCount(2003, 8)]
    spans = trend(TopicSummary(1, "", (), 0, (1.0, 0.0, 0.5, 0.5), (), ()), years)
    assert [(s.label, s.papers, s.share) for s in spans] == [
        ("2000–2001", 10, 0.1),
        ("2002–2003", 10, 0.5),
    ]
    assert trend(TopicSummary(1, "", (), 0, (1.0, 0.0), (), ()), years[:2]) == []


def test_a_backup_answers_alike_in_the_other_database(evaluated, tmp_path, postgres):
    analysis = analyse(evaluated)
    expected = questions.experts_on_topic(analysis, "enzyme", 3), found(analysis, "enzyme")
    maintenance.back_up(evaluated.context, tmp_path / "backup.db")
    other = Bench(
        postgres.new_database() if evaluated.database.embedded else None, tmp_path / "new"
    )
    maintenance.restore(other.context, tmp_path / "backup.db")
    again = open_analysis(other.context, evaluated.run)
    assert (questions.experts_on_topic(again, "enzyme", 3), found(again, "enzyme")) == expected
    other.database.close()


def test_a_lost_or_damaged_copy_of_the_index_is_made_again(embedded, tmp_path):
    analysis = analyse(embedded)
    expected = questions.experts_on_topic(analysis, "enzyme", 3)
    shutil.rmtree(tmp_path / "indexes")
    assert questions.experts_on_topic(analysis, "enzyme", 3) == expected
    (copy,) = (tmp_path / "indexes").iterdir()
    copy.write_bytes(b"cut short")
    assert questions.experts_on_topic(analysis, "enzyme", 3) == expected


def test_an_index_of_another_layout_is_refused_until_it_is_rebuilt(embedded, tmp_path):
    analysis = analyse(embedded)
    expected = questions.experts_on_topic(analysis, "enzyme", 3)
    (copy,) = (tmp_path / "indexes").iterdir()
    copy.write_bytes(copy.read_bytes().replace(b"expert index", b"former index", 1))
    with embedded.database.writing() as connection:
        analyses.store_index(connection, analysis.run.roster_id, analysis.index_digest, copy)
    with pytest.raises(BylineError, match="Another version of Byline made"):
        questions.experts_on_topic(analysis, "enzyme", 3)
    page = Client(create_app(embedded.context)).sign_in().page("/runs/1/analysis/people/1")
    assert "Another version" in text(page) and "barchan dunes" in text(page)
    assert questions.experts_on_topic(analyse(embedded), "enzyme", 3) == expected


def test_erasing_leaves_no_word_of_a_person_in_any_model_or_index(evaluated, tmp_path):
    def stored():
        with evaluated.database.reading() as connection:
            tables = schema.METADATA.sorted_tables
            cells = [
                c for table in tables for row in connection.execute(select(table)) for c in row
            ]
        packed = [cell for cell in cells if isinstance(cell, bytes) and cell[:2] == b"\x28\xb5"]
        files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
        return repr([*cells, *map(decompress, packed), *files]).lower()

    title, abstract = "Zugzwang in xiangqi", "Zugzwang in xiangqi endgames."
    answers_of(evaluated, "Ada Bruni")[:0] = [
        listing(f"{title} {n}", 1, "Ada Bruni", abstract=abstract) for n in ("openings", "puzzles")
    ]
    evaluated.evaluate(*faculty.members(), roster="with chess", refresh=True)
    ada = analyse(evaluated).person("Bruni")
    assert personal_data.export(evaluated.context, ada).analyses[0].keyphrases
    # She has left the roster, but the model was trained on her papers; and more is under way.
    evaluated.evaluate(*faculty.members()[1:], roster="with chess")
    analyse(evaluated)
    start.start_analysis(evaluated.context, evaluated.run)
    assert "ugzwang" in stored()
    personal_data.erase(evaluated.context, ada)
    assert "ugzwang" not in stored()
    with pytest.raises(NotAnalysed):
        open_analysis(evaluated.context, evaluated.run)
    assert found(analyse(evaluated), "enzyme kinetics")[0] == {"Eva Fermo", "Gino Hé"}


def test_too_many_topics_or_submissions_are_refused(embedded):
    with pytest.raises(BylineError, match="500"):
        analyse(embedded, count=501)
    with pytest.raises(BylineError):
        suggest_referees(analyse(embedded), SUBMISSIONS, "submissions.csv", 5, most_submissions=1)


def test_search_takes_the_start_of_a_word_a_department_and_a_page(evaluated):
    analysis = analyse(evaluated)
    assert found(analysis, "barch dun") == found(analysis, "barchan dunes")
    pages = [questions.search(analysis, "survey", 5, "Biology", page) for page in (1, 2, 3)]
    assert [(len(one.papers), one.papers_found) for one in pages] == [(5, 12), (5, 12), (2, 12)]
    dois = {each.paper.doi for one in pages for each in one.papers}
    assert dois == {f"10.1000/biology{number}" for number in range(12)}


def test_a_renamed_topic_keeps_its_name_everywhere_until_it_is_emptied(evaluated):
    analysis = analyse(evaluated)
    ada = [analysis.person("Ada Bruni")]
    first = questions.about_people(analysis, ada)[0].topics[0]
    rename_topic(analysis, first.topic, " Deserts ")
    analysis = analyse(evaluated)
    paper = questions.about_papers(analysis, [analysis.paper("10.1000/geology0")])[0]
    for about in (questions.about_people(analysis, ada)[0], analysis.unit("Geology"), paper):
        assert about.topics[0].label == "Deserts"
    rename_topic(analysis, first.topic, "")
    assert analysis.unit("Geology").topics[0].label == first.label
    with pytest.raises(BylineError):
        rename_topic(analysis, 99, "Nothing")


def test_a_joint_paper_in_one_list_makes_a_link_unless_it_was_rejected(embedded):
    def joint_papers():
        links = build_network(analyse(embedded), NetworkKind.COAUTHORS).network.links
        return sorted(link.papers for link in links)

    joint = listing("Dunes on icy moons", 1, "Ada Bruni; Carlo Dalla", year=2020)
    answers_of(embedded, "Ada Bruni").append(joint)
    embedded.evaluate(*faculty.members(), refresh=True)
    assert joint_papers() == [8, 8, 9]
    carlo = find_member(embedded.context, embedded.run, "Carlo Dalla")
    request = DecisionRequest(DecisionKind.REJECT, "10.1000/geology5")
    decide(embedded.context, embedded.run, carlo, request, SIGNED)
    assert joint_papers() == [8, 8, 8]


def test_a_submission_from_another_field_gets_no_referee(embedded):
    file = b"title,authors\nA survey of slavery and inheritance in Roman law,Ada Bruni\n"
    (panel,) = suggest_referees(analyse(embedded), file, "s.csv", 5).submissions
    assert (panel.covered, panel.referees) == (False, [])


def test_an_author_in_a_guessed_encoding_hides_no_conflict(evaluated):
    analysis, rows = analyse(evaluated), "title,authors\nSand dunes,Carlo Dallà\n"
    [panel] = suggest_referees(analysis, rows.encode("cp1252"), "s.csv", 3).submissions
    assert "Carlo Dalla" not in {one.person.name for one in panel.referees}
    with pytest.raises(BylineError, match=r"s\.csv is not in UTF-8.*Dallà.*\.xlsx\.$"):
        suggest_referees(analysis, rows.encode("macintosh"), "s.csv", 3)
