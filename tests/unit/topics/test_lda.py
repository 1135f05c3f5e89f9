import numpy as np
import pytest

from benchmarks.topics.descriptions import segment_scores
from byline.errors import BylineError
from byline.topics import (
    Paper,
    TopicModel,
    default_topic_count,
    main_topics,
    research_description,
    topic_profiles,
    train_topics,
)
from byline.topics.lda import training
from byline.topics.lda.labels import label_topics


def topic_of(model, text):
    return main_topics(model.mixture(text))[0][0]


def test_each_subject_gets_a_topic_labelled_with_its_phrases(model):
    for word, phrase in (
        ("algae", "coral reef"),
        ("pulsar", "black hole"),
        ("jury", "contract law"),
    ):
        assert phrase in model.topics[topic_of(model, word)].label
    assert sum(topic.share for topic in model.topics) == pytest.approx(1)


def test_a_label_starts_with_a_phrase_of_the_typical_papers_and_not_of_the_others():
    typical = [f"Effect of drought stress on {crop}" for crop in ("oats", "rye", "rice", "maize")]
    others = [f"Neural networks for {job}" for job in ("speech", "vision", "chess", "maps", "law")]
    shares = np.array([[1, 0]] * 4 + [[0.3, 0.7]] * 5)
    words = [("effect", "drought", "network", "neural"), ("neural", "network")]
    labels = label_topics(typical + others, shares, words)
    assert [label.split(", ")[0] for label in labels] == ["drought stress", "neural networks"]


def test_the_order_and_repeats_of_texts_do_not_change_the_model(papers, model):
    texts = [paper.text for paper in reversed(papers)]
    assert train_topics(texts + texts[:5], 3, sweeps=100).to_bytes() == model.to_bytes()


def test_a_saved_model_places_new_papers_as_the_original_does(model):
    loaded = TopicModel.from_bytes(model.to_bytes())
    assert loaded.topics == model.topics
    assert loaded.mixture("Judges and galaxies") == model.mixture("Judges and galaxies")


def test_damaged_bytes_are_refused(model):
    data = model.to_bytes()
    for damaged in (b"", b"\x80\x04.", data[:-100], data + b"x", data.replace(b"alpha", b"omega")):
        with pytest.raises(BylineError):
            TopicModel.from_bytes(damaged)


def test_a_mixture_follows_the_words_and_not_the_batch(model):
    text = "tide algae lagoon jury"
    assert [share for _, share in main_topics(model.mixture(text))] == pytest.approx(
        [0.75, 0.25], abs=0.02
    )
    assert np.array_equal(model.mixtures(["pulsar", "", text])[2], model.mixtures([text])[0])
    assert not any(model.mixture("sonnets"))


def test_people_and_years_average_their_papers(papers, model):
    found = topic_profiles(model, [*papers, Paper("x", "Sonnets", year=1999, people=("poet",))])
    law = topic_of(model, "jury")
    assert found.people["law-1"][law] > 0.95
    assert [round(year.shares[law]) for year in found.years] == [0] * 5 + [1] * 5
    assert (found.years[0].year, found.years[0].papers) == (2010, 8)
    assert found.overall[law] == pytest.approx(1 / 3, abs=0.02)
    assert "x" not in found.papers and "poet" not in found.people


def test_the_default_count_grows_slowly():
    assert [default_topic_count(n) for n in (3, 100, 1000, 10**6)] == [2, 8, 24, 100]


@pytest.mark.parametrize("texts", [[], ["Coral"], ["Coral", "Pulsar"], ["", "the"]])
def test_too_little_text_is_an_error(texts):
    with pytest.raises(BylineError, match="too few words"):
        train_topics(texts)


def test_a_tiny_corpus_has_no_empty_topic():
    model = train_topics(["coral reef", "coral reefs", "reef coral"], 20, sweeps=20)
    assert all(topic.label and topic.share for topic in model.topics)


def test_the_segment_score_sums_phi_over_the_words(model):
    apart = segment_scores(["pulsar", "comet", "pulsar and a comet, a comet"], model)
    assert apart[2] == pytest.approx(apart[0] + 2 * apart[1])
    assert apart[0].max() in model.phi


FILLER = "<p>" + "Office hours are on Monday, in room 12 of the old building. " * 6 + "</p>"


def test_the_description_is_the_passage_on_a_subject(model):
    page = f"<nav>Galaxy Orbit Comet Quasar Pulsar</nav>{FILLER}<p>A judge, a jury, a tort.</p>"
    assert research_description(page + FILLER, model).startswith("A judge, a jury")


def test_the_shipped_model_serves_one_page():
    about = "We build query optimizers, indexes and transactions for relational databases."
    assert about in research_description(f"{FILLER}<div>{about}</div>{FILLER}".encode())


def test_a_heading_finds_a_field_that_the_model_does_not_know():
    page = f"{FILLER}<h2>Research interests</h2><ul><li>Sonnets<li>Petrarch</ul><h2>Teaching</h2>"
    assert research_description(page + FILLER) == "Research interests: Sonnets; Petrarch"


@pytest.mark.parametrize("page", ["", b"", [], "<p>Page not found</p>", FILLER])
def test_a_page_without_a_description_gives_none(page):
    assert research_description(page) is None


def test_among_many_papers_two_that_repeat_a_word_do_not_put_it_first(monkeypatch):
    monkeypatch.setattr(training, "_MANY_TEXTS", 6)
    texts = [f"coral reef {n}" for n in range(4)] + ["coral sonnet", "sonnet " * 50]
    assert train_topics(texts, 1, sweeps=1).topics[0].words == ("coral", "reef", "sonnet")


def test_stock_phrases_are_in_no_topic_though_their_words_may_be():
    texts = [f"Real-world art plays a key role, and sheds light on Rome {n}" for n in range(3)]
    assert set(train_topics(texts, 1, sweeps=1).topics[0].words) == {"art", "rome"}
