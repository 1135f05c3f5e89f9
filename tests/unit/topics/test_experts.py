import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from byline.errors import BylineError
from byline.records import AuthorList
from byline.topics import Embedder, ExpertIndex, Paper, rank_experts
from byline.topics.arrays import pack_arrays
from byline.topics.experts import index as index_module


@pytest.fixture(scope="module")
def index(papers, model):
    return ExpertIndex.build(papers, model)


def people(experts):
    return [expert.person for expert in experts]


def test_a_topic_finds_its_people_with_their_closest_papers(index):
    found = index.search("coral reefs", top=3)
    assert sorted(people(found)) == ["reef-0", "reef-1", "reef-2"]
    shown = found[0].papers
    assert all(paper.id.startswith("reef") for paper in shown)
    assert [paper.score for paper in shown] == sorted((p.score for p in shown), reverse=True)


def test_a_query_that_matches_nothing_finds_nobody(index):
    assert index.search("Petrarch's sonnets") == index.search("") == []
    assert ExpertIndex.from_bytes(ExpertIndex.build([]).to_bytes()).search("coral") == []


def test_a_paper_finds_others_than_its_authors(index):
    assert people(index.for_paper("star1", top=1)) == ["star-2"]


def test_people_like_this_one(index):
    assert sorted(people(index.similar_to("law-1", top=2))) == ["law-0", "law-2"]
    with pytest.raises(BylineError, match="'poet'"):
        index.similar_to("poet")


def test_among_limits_the_answer(index):
    assert people(index.search("pulsar", among={"star-2", "nobody"})) == ["star-2"]


def test_a_topic_reaches_a_paper_that_shares_no_word_with_the_query(model):
    papers = [Paper("1", "Quasar redshift", people=("a",)), Paper("2", "Tort", people=("b",))]
    scores = ExpertIndex.build(papers, model).scores("telescope")
    assert scores["a"] > scores["b"]
    assert not any(ExpertIndex.build(papers).scores("telescope").values())


@pytest.fixture(scope="module")
def with_trader(papers):
    aside = "We price wheat, barley, maize, oats, rye and rice for children near a coral reef."
    return ExpertIndex.build([*papers, Paper("x", "Grain markets", aside, people=("trader",))])


def test_a_query_that_only_shares_a_word_with_the_papers_gets_nobody(with_trader):
    text = "Tooth enamel erosion in children who drink fruit juice"
    assert with_trader.scores(text)["trader"]
    assert with_trader.search(text) == []


def test_a_score_runs_from_0_to_1_and_a_passing_mention_is_weak(with_trader):
    found = {one.person: one for one in with_trader.search("coral reef bleaching in children")}
    assert 0 < found["trader"].score < found["reef-0"].score < 1
    assert (found["trader"].weak, found["reef-0"].weak) == (True, False)


def test_one_of_3000_authors_is_less_of_an_expert_than_one_of_two():
    crowd = AuthorList(cut=True, stated_count=3000)
    papers = [Paper(f"{n}", "Muon decay", people=("signer",), authors=crowd) for n in range(20)]
    papers += [Paper("own", "Muon decay", people=("writer",)), Paper("x", "Tides")]
    assert people(ExpertIndex.build(papers).search("muon")) == ["writer", "signer"]


def test_a_saved_index_answers_alike(index, tmp_path):
    index.save(path := tmp_path / "experts")
    assert list(tmp_path.iterdir()) == [path]
    for loaded in (ExpertIndex.open(path), ExpertIndex.from_bytes(index.to_bytes())):
        assert loaded.search("black hole") == index.search("black hole")
        assert loaded.similar_to("law-1") == index.similar_to("law-1")


@pytest.mark.parametrize("keep", [None, 0, 5000])
def test_a_missing_or_cut_file_is_named(index, tmp_path, keep):
    path = tmp_path / "experts"
    if keep is not None:
        path.write_bytes(index.to_bytes()[:keep])
    with pytest.raises(BylineError, match="experts cannot be read"):
        ExpertIndex.open(path)


def test_the_order_of_papers_does_not_change_the_index(papers, model, index):
    turned = [replace(paper, people=paper.people[::-1]) for paper in reversed(papers)]
    assert ExpertIndex.build(turned, model).to_bytes() == index.to_bytes()


def test_a_large_index_gives_the_same_leaders_from_its_shortlist(index, monkeypatch):
    whole = people(index.search("supreme court", top=3))
    monkeypatch.setattr(index_module, "PAPERS_READ", 45)
    assert people(index.search("supreme court", top=3)) == whole
    assert index.search("sonnets") == []


def test_embeddings_join_texts_with_no_word_in_common():
    def embed(texts):
        return np.array([[1.0, 0] if "heart" in t or "cardiac" in t else [0, 1.0] for t in texts])

    papers = [Paper("1", "cardiac arrest", people=("a",)), Paper("2", "tides", people=("b",))]
    data = ExpertIndex.build(papers, embed=embed).to_bytes()
    assert people(ExpertIndex.from_bytes(data, embed=embed).search("heart")) == ["a"]
    assert people(ExpertIndex.from_bytes(data).search("tides")) == ["b"]
    with pytest.raises(BylineError, match="another model's embeddings"):
        ExpertIndex.from_bytes(data, embed=lambda texts: np.ones((1, 3))).search("heart")


def test_a_model_folder_without_its_files_is_named(tmp_path):
    with pytest.raises(BylineError, match=r"tokenizer\.json"):
        Embedder(tmp_path)


def test_rank_experts_ranks_everyone():
    texts = {"c": [], "b": ["Contract law"], "a": ["Coral reefs", "Reef fish"], "d": ["Reef walks"]}
    ranked = rank_experts("coral reef", texts)
    assert [person for person, _ in ranked] == ["a", "d", "b", "c"]
    assert ranked[0][1] > ranked[1][1] > ranked[3][1] == 0
    assert rank_experts("coral", {}) == []


def test_rank_experts_notices_changed_papers():
    texts = {"a": ["Tides"], "b": ["Torts"]}
    assert rank_experts("coral", texts)[0][1] == 0
    texts["b"].append("Coral")
    assert rank_experts("coral", texts)[0][0] == "b"


@pytest.mark.parametrize(
    "link", [{"cites": ("1",)}, {"people": ("linked", "expert")}], ids=["citation", "coauthor"]
)
def test_a_link_to_an_expert_lifts_one_of_two_equals(link):
    papers = [
        Paper("1", "Coral reefs", people=("expert",)),
        Paper("2", "Coral sand", people=("apart",)),
        Paper("3", "Coral lime", people=("linked",)),
        Paper("4", "Torts", people=("apart",)),
        replace(Paper("5", "Sonnets", people=("linked",)), **link),
    ]
    scores = ExpertIndex.build(papers).scores("coral reefs")
    assert scores["expert"] > scores["linked"] > 1.05 * scores["apart"]


def test_the_closest_papers_supply_the_words_that_a_query_lacks():
    texts = {"a": ["Bleaching of coral reefs"], "near": ["Coral reefs"], "far": ["Contract law"]}
    assert [person for person, score in rank_experts("bleaching", texts) if score] == ["a", "near"]


def test_a_query_mostly_on_something_else_scores_lower():
    texts = {"a": ["Coral reefs"], "b": ["Torts"]}
    assert rank_experts("coral sonnets Petrarch", texts)[0][1] < rank_experts("coral", texts)[0][1]


def test_words_that_share_authors_but_no_title_are_one_field():
    texts = {f"both{n}": [f"Pulsar timing {n}", f"Quasar redshift {n}"] for n in range(4)}
    texts |= {f"law{n}": [f"Tort appeal {n}", f"Jury verdict {n}"] for n in range(6)}
    scores = dict(rank_experts("pulsar timing", texts | {"one": ["Quasar redshift"]}))
    assert scores["one"] > 10 * scores["law0"]


def test_another_small_field_is_not_related_for_being_small_too(papers):
    few = [one for one in papers if one.id.startswith("star") or int(one.id[-1]) < 2]
    found = ExpertIndex.build(few).search("contract law, the supreme court, a judge and a jury")
    assert {person.partition("-")[0] for person in people(found)} == {"law"}


def test_a_few_papers_on_the_subject_beat_a_hundred_that_mention_it():
    texts = {"specialist": [f"Treemap layout {n}" for n in range(5)]}
    texts["prolific"] = [f"Layout of chart{n} and plot{n}" for n in range(100)]
    texts["other"] = [f"Tort appeal {n}" for n in range(100)]
    assert rank_experts("treemap layout", texts)[0][0] == "specialist"


def test_an_index_saved_without_places_still_answers(index):
    older = {name: array for name, array in index.graph.arrays().items() if name != "places"}
    loaded = ExpertIndex.from_bytes(b"".join(pack_arrays("Byline expert index 1", older)))
    assert people(loaded.search("coral reefs", top=1)) == ["reef-0"]


def test_a_query_does_not_load_scipy(index, tmp_path):
    index.save(tmp_path / "experts")
    script = (
        "import sys, pathlib; sys.modules['scipy'] = None; from byline.topics import ExpertIndex\n"
        "print(ExpertIndex.open(pathlib.Path('experts')).search('pulsar')[0].person)"
    )
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert shown.startswith("star")
