"""Sentence embeddings, with a stand-in for the model that knows three subjects."""

from dataclasses import replace

import numpy as np
import pytest

from application.analysis import questions, start
from application.analysis.finished import open_analysis
from application.analysis.referees import suggest_referees
from byline import topics
from byline.errors import BylineError, Extra
from interfaces.web.app import create_app
from tests.integration.analysis import faculty
from tests.integration.analysis.faculty import analyse, answers_of
from tests.web.browsing import Client, text
from workers.analysis import expert_index

MEANINGS = ("dunes sand wind desert erg", "protein enzyme peptide cell", "moon orbital comet rings")


@pytest.fixture(autouse=True)
def model(monkeypatch, tmp_path):
    class StandIn:
        texts, shift, broken = [], 0, False

        probes = 0

        def __init__(self, _name):
            pass

        def __call__(self, texts):
            if self.broken:
                raise BylineError("The model is broken.")
            StandIn.probes += texts.count(expert_index._PROBE)
            self.texts += [one for one in texts if one != expert_index._PROBE]
            rows = [
                [0.1 + sum(word in one.lower() for word in meaning.split()) for meaning in MEANINGS]
                for one in texts
            ]
            vectors = np.roll(np.array(rows, np.float32), self.shift, axis=1)
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    monkeypatch.setitem(vars(topics), "Embedder", StandIn)
    monkeypatch.setattr(Extra, "installed", True)
    (folder := tmp_path / "stand-in").mkdir()
    monkeypatch.setenv("BYLINE_EMBEDDING_MODEL", str(folder))
    yield StandIn
    expert_index._loaded.cache_clear()


def names(analysis, words):
    return {one.person.name for one in questions.experts_on_topic(analysis, words, 2).experts}


def test_experts_and_referees_are_found_by_meaning(evaluated, model):
    assert not names(analyse(evaluated), "erg")
    analysis = analyse(evaluated, embeddings=True)
    assert names(analysis, "erg") == {"Ada Bruni", "Carlo Dalla"}
    (panel,) = suggest_referees(
        analysis, b"title,authors\nAn erg,Zoe Quill\n", "s.csv", 1
    ).submissions
    assert panel.referees[0].person.department == "Geology"
    assert model.probes == 1


def test_the_choice_is_remembered_and_each_text_is_embedded_once(embedded, model):
    analyse(embedded, embeddings=True)
    assert len(model.texts) == len(set(model.texts)) == 36
    new = faculty.paper("Astronomy", 40, ["Ada Bruni"])
    answers_of(embedded, "Ada Bruni").append(new)
    embedded.evaluate(*faculty.members(), refresh=True)
    assert analyse(embedded, retrain=True).overview.embedding.model == "stand-in"
    assert not names(analyse(embedded, embeddings=False), "erg")
    assert not analyse(embedded).overview.embedding
    embedded.evaluate(*faculty.members()[:2], roster="geologists")
    assert analyse(embedded, embeddings=True).overview.embedding
    assert model.texts[36:] == [f"{new.title}\n{new.abstract}"]


def test_another_model_is_refused_until_it_has_embedded_everything(embedded, model):
    analysis = analyse(embedded, embeddings=True)
    model.shift = 1
    expert_index._loaded.cache_clear()
    with pytest.raises(BylineError, match="this machine has another model"):
        names(analysis, "erg")
    assert questions.similar_people(analysis, analysis.person("Ada"), 1).experts
    assert names(analyse(embedded), "erg") == {"Ada Bruni", "Carlo Dalla"}


def test_a_worker_without_the_model_leaves_a_notice_and_the_next_catches_up(embedded, model):
    source, job = (
        embedded.run,
        start.start_analysis(embedded.context, embedded.run, embeddings=True),
    )
    model.broken = True
    embedded.finish(job)
    analysis, embedded.run = open_analysis(embedded.context, source), source
    assert "a worker could not make them" in analysis.notices[0]
    assert names(analysis, "enzyme") == {"Eva Fermo", "Gino Hé"}
    model.broken = False
    analysis = analyse(embedded)
    assert names(analysis, "erg") and not analysis.notices


def test_what_stands_in_the_way_of_a_model_is_named(embedded, model, monkeypatch, tmp_path):
    def choose(**settings):
        return expert_index.local_embedding(replace(embedded.context.settings, **settings), None)

    assert choose(embedding_model=str(tmp_path), only_hosts=("127.0.0.1",)).model == tmp_path.name
    with pytest.raises(BylineError, match="BYLINE_ONLY_HOSTS is set"):
        choose(embedding_model="maker/model", only_hosts=("127.0.0.1",))
    with pytest.raises(BylineError, match="not a folder"):
        choose(embedding_model=str(tmp_path / "absent"))
    monkeypatch.setattr(Extra, "installed", False)
    with pytest.raises(BylineError, match="'embeddings' extra"):
        start.start_analysis(embedded.context, embedded.run, embeddings=True)


def test_the_form_shows_what_is_remembered_and_can_clear_it(embedded, model):
    home, client = "/runs/1/analysis", Client(create_app(embedded.context)).sign_in()
    source = embedded.run

    def after(**fields):
        client.submit(home, **fields)
        embedded.finish(start.analysis_job(embedded.context, source))
        page = client.page(home)
        assert ("embeddings by" in text(page)) == bool(page.css("[name=embeddings][checked]"))
        return page.css("[name=topics]::attr(value)").get(), "embeddings by" in text(page)

    assert after(topics="3", embeddings="true") == ("3", True)
    assert after(topics="") == (None, False)
