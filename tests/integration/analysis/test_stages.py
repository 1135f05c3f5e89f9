"""What an analysis finds, and what it does again."""

import sys
from dataclasses import replace

import pytest

from application import run_control
from application.analysis import NetworkKind, questions, start
from application.analysis.finished import NotAnalysed, open_analysis
from application.analysis.networks import build_network
from application.rosters.start import RosterSubmission, start_run
from application.runs import find_run, run_status
from byline import topics
from byline.errors import BylineError
from byline.indices.rules import Rules
from byline.records import Appointment, Member
from byline.results.keys import listing_id
from byline.results.method import Method
from models.analysis import analyses, papers
from models.analysis.papers import PaperTopics
from models.analysis.values import AnalysedPerson, PaperSummary, TopicShare
from models.db.serialization import pack
from models.discovery import findings
from models.discovery.findings import CitedPaper, Finding, ParsedReference, Pdf
from models.discovery.tables import leads
from models.rosters.runs import RunState
from tests.integration.analysis import faculty
from tests.integration.analysis.faculty import analyse, answers_of
from tests.support.pipeline import listing
from workers.analysis import summaries, topic_model
from workers.analysis.summaries import departments


def about(analysis, name):
    return questions.about_people(analysis, [analysis.person(name)])[0]


def card(analysis, text):
    return questions.about_papers(analysis, [analysis.paper(text)])[0].paper


def watch(monkeypatch, name):
    """The arguments of each call of a function of the library."""
    calls, real = [], getattr(topics, name)
    monkeypatch.setattr(topics, name, lambda *a, **k: calls.append(a) or real(*a, **k))
    return calls


def test_each_group_gets_its_phrases_its_topic_and_its_experts(evaluated):
    before = evaluated.run
    analysis = analyse(evaluated, count=3)
    assert (analysis.overview.people, analysis.overview.papers, analysis.notices) == (6, 36, ())
    assert faculty.subject_of(analysis.unit("geology").keyphrases[0].text) == "Geology"
    assert faculty.subject_of(about(analysis, "Fermo").keyphrases[0].text) == "Biology"
    main = {name: about(analysis, name).topics[0] for name in ("Bruni", "Dalla", "Fermo", "Lupo")}
    assert main["Bruni"].topic == main["Dalla"].topic
    assert len({one.topic for one in main.values()}) == 3
    whole = analysis.unit()
    assert all(len({one.department for one in topic.people}) == 1 for topic in whole.topics)
    assert [year.papers for year in whole.years] == [3] * 12
    assert sum(topic.by_year[0] for topic in whole.topics) == pytest.approx(1, abs=0.01)
    found = questions.experts_on_topic(analysis, "tidal heating of moons", 2).experts
    assert {one.person.name for one in found} == {"Ida Lupo", "Mara Neri"}
    assert all("astronomy" in paper.doi for one in found for paper in one.papers)
    assert evaluated.reread(before) == before == find_run(evaluated.context)


def test_only_what_changed_is_done_again_and_a_new_paper_is_placed(embedded, monkeypatch):
    first = analyse(embedded, count=3)
    read, trained = watch(monkeypatch, "keyphrases"), watch(monkeypatch, "train_topics")
    assert analyse(embedded).overview == first.overview
    stages = {tally.stage for tally in run_status(embedded.context, embedded.job).progress.tallies}
    assert not read and not stages & {"collect", "place"}

    labels, own = about(first, "Lupo").topics[0], answers_of(embedded, "Ada Bruni")
    own.append(faculty.paper("Astronomy", 40, ["Ada Bruni"]))
    own[0] = replace(own[0], abstract="Granular avalanches. We film granular avalanches.")
    embedded.evaluate(*faculty.members(), refresh=True)
    assert "not of run" in open_analysis(embedded.context, embedded.run).notices[0]
    later = analyse(embedded)
    assert (len(read), trained, later.overview.papers, later.notices) == (2, [], 37, ())
    assert "granular avalanches" in card(later, own[0].doi).keyphrases
    (new,) = questions.about_papers(later, [later.paper("10.1000/astronomy40")])
    assert (new.topics[0].topic, new.topics[0].label) == (labels.topic, labels.label)
    assert len(list((embedded.context.settings.home / "indexes").iterdir())) == 1

    assert analyse(embedded, retrain=True).overview.trained_on == 37
    assert analyse(embedded, count=2).overview.topics == 2
    assert (len(read), len(trained)) == (2, 2)
    assert analyse(embedded).overview.topics == 2 < analyse(embedded, count=0).overview.topics


def test_phrases_chosen_in_a_sample_are_counted_in_all_papers(embedded, monkeypatch):
    exact = {one.text: one.papers for one in analyse(embedded).unit().keyphrases}
    monkeypatch.setattr(summaries, "MAX_POOLED", 12)
    embedded.evaluate(*faculty.members(), roster="again")
    sampled = analyse(embedded).unit().keyphrases[:5]
    assert [one.papers for one in sampled] == [exact[one.text] for one in sampled]


def test_the_index_is_the_one_that_the_library_builds_from_plain_papers(embedded, monkeypatch):
    monkeypatch.setattr(papers, "_PAGE_SIZE", 5)
    analysis = analyse(embedded, count=3)
    listed = {one.doi: one for own in faculty.papers().values() for one in own}
    plain = [
        topics.Paper(
            card(analysis, doi).key,
            one.title,
            one.abstract,
            one.year,
            tuple(str(analysis.person(str(author))) for author in one.authors.people),
            cites=tuple(card(analysis, cited).key for cited in one.references),
        )
        for doi, one in listed.items()
    ]
    with embedded.database.reading() as connection:
        model = topics.TopicModel.from_bytes(analyses.model(connection, analysis.run.roster_id))
    assert analysis.index().to_bytes() == topics.ExpertIndex.build(plain, model).to_bytes()


def test_a_person_has_topics_however_many_there_are():
    faint = [PaperTopics(PaperSummary(str(n), ""), [TopicShare(n, "", 1.0)], ()) for n in range(80)]
    assert len(summaries.profile_of(faint).topics) == 80


def test_a_decision_is_noticed_and_then_applied(embedded):
    analyse(embedded)
    embedded.decider("Bruni").reject("10.1000/geology0")
    assert "changed since: 1" in open_analysis(embedded.context, embedded.run).notices[0]
    analysis = analyse(embedded)
    assert (about(analysis, "Bruni").papers, analysis.notices) == (9, ())
    assert not questions.search(analysis, "10.1000/geology0", 5).papers


def test_a_former_member_and_papers_outside_the_years_are_left_out(embedded):
    analyse(embedded)
    people = [(one, None) for one in faculty.members()[1:]]
    method = Method(Rules(2026, first_year=2020))
    embedded.finish(start_run(embedded.context, RosterSubmission("staff", people, None, method)))
    analysis = analyse(embedded)
    assert (analysis.overview.people, analysis.overview.papers) == (5, 6)
    assert not questions.search(analysis, "Ada Bruni", 5).people


def test_a_parsed_pdf_gives_contexts_on_both_sides_and_a_link(embedded):
    citing, cited = answers_of(embedded, "Ida Lupo")[0], answers_of(embedded, "Eva Fermo")[0]
    entry = ParsedReference("Fermo 2010", cited, contexts=("As shown for enzyme kinetics [1].",))
    finding = Finding("http://127.0.0.1/a.pdf", pdf=Pdf(7, "", True, citing.title.upper()))
    row = {"id": 7, "run_id": 99, "aim": "pdf", "url": "", "state": "read", "priority": 0}
    analyse(embedded)
    with embedded.database.writing() as connection:
        connection.execute(
            leads.insert(), row | {"place": 0, "fruitful": 1, "finding": pack(finding)}
        )
        findings.store_citations(connection, 99, 7, [entry])
        findings.link_citations(
            connection, 99, {(7, 0): CitedPaper(listing_id(cited), cited.title)}
        )
    analysis = analyse(embedded)
    ours, theirs = card(analysis, citing.doi), card(analysis, cited.doi)
    assert (ours.citing_contexts, ours.cited_contexts, theirs.cited_contexts) == (1, 0, 1)
    links = build_network(analysis, NetworkKind.PAPERS).network.links
    assert (ours.key, theirs.key) in [(link.source, link.target) for link in links]


def test_a_cancelled_analysis_carries_on_and_an_unfinished_run_is_refused(embedded):
    job = start.start_analysis(embedded.context, embedded.run)
    assert job.priority > embedded.run.priority
    run_control.cancel(embedded.context, job)
    with pytest.raises(NotAnalysed):
        open_analysis(embedded.context, embedded.run)
    source = embedded.run
    embedded.finish(run_control.retry(embedded.context, job))
    assert embedded.run.state is RunState.DONE
    assert open_analysis(embedded.context, source).overview.papers == 36
    with pytest.raises(BylineError, match="is running"):
        start.start_analysis(embedded.context, embedded.submit(*faculty.members(), refresh=True))


@pytest.mark.parametrize("titles", [[], ["Barchan dunes"]])
def test_too_few_papers_give_a_note_and_no_topics(embedded, titles):
    embedded.answers["openalex", "A9"] = [listing(title, 1) for title in titles]
    embedded.evaluate(replace(faculty.members()[0], ids=("openalex:A9",)), roster="small")
    analysis = analyse(embedded)
    assert "no topics" in analysis.notices[0] and not analysis.unit().topics
    assert len(questions.experts_on_topic(analysis, "dunes", 5).experts) == len(titles)
    assert not build_network(analysis, NetworkKind.COAUTHORS).communities


def test_without_the_extra_there_are_keyphrases_and_search(embedded, monkeypatch):
    with monkeypatch.context() as bare:
        bare.setitem(sys.modules, "tomotopy", None)
        for name in ("ExpertIndex", "train_topics", "TopicModel"):
            vars(topics).pop(name, None)
        for name in [
            n for n in sys.modules if n.startswith(("byline.topics.lda.", "byline.topics.experts."))
        ]:
            bare.delitem(sys.modules, name)
        analysis = analyse(embedded)
        assert ".[topics]" in analysis.notices[0]
        assert analysis.unit().keyphrases and questions.search(analysis, "dunes", 1).papers
        with pytest.raises(BylineError, match="'topics' extra"):
            questions.experts_on_topic(analysis, "dunes", 1)
    assert questions.experts_on_topic(analyse(embedded), "dunes", 1).experts


def test_training_in_another_process_gives_the_same_model(monkeypatch):
    texts = [one.abstract for own in faculty.papers().values() for one in own]
    here = topic_model.train_model(texts, 3)
    monkeypatch.setattr(topic_model, "_MAX_TEXTS_IN_PROCESS", 0)
    assert topic_model.train_model(texts, 3) == here
    with pytest.raises(BylineError, match="too few words"):
        topic_model.train_model(texts[:1], 3)


def test_departments_of_one_name_at_two_institutions_are_two():
    posts = [
        ("Physics", "Pisa"),
        ("physics", "PISA"),
        ("Physics", "Bari"),
        ("Law", None),
        (None, ""),
    ]
    staff = {n: Member("", department=own, affiliation=at) for n, (own, at) in enumerate(posts)}
    found = dict(departments(staff))
    assert found == {0: "Physics, Pisa", 1: "Physics, Pisa", 2: "Physics, Bari", 3: "Law"}


def test_a_joint_appointment_is_in_both_departments():
    member = Member("Ada", stated_appointments=(Appointment("Law"), Appointment("History")))
    assert list(departments({1: member})) == [(1, "Law"), (1, "History")]
    assert AnalysedPerson.of(1, member).department == "Law; History"
