"""Does a paper find the experts of its field?

Average precision in percent, as 114 papers rank 199 people against ArnetMiner's expert lists
(prepared by Brochier, Gourru, Guille and Velcin). The walk is their best baseline. The weights were
chosen on other data, but the set was scored three times in development, and has only seven fields.
"""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from benchmarks.rig import Figure, data
from benchmarks.topics.encoder import encoder
from benchmarks.topics.intervals import interval
from byline.topics import ExpertIndex, Paper, rank_experts, train_topics
from training.data import rows
from training.experts.tasks import average_precisions


def by_walk(papers):
    vectorizer = TfidfVectorizer(stop_words="english", min_df=5, max_df=0.25)
    vectors = vectorizer.fit_transform(paper.text for paper in papers)
    people = MultiLabelBinarizer(sparse_output=True)
    wrote = people.fit_transform(paper.people for paper in papers).T
    cited = MultiLabelBinarizer(classes=[paper.id for paper in papers], sparse_output=True)
    cites = cited.fit_transform(paper.cites for paper in papers)
    step = normalize(sparse.block_array([[None, wrote], [wrote.T, cites + cites.T]]), "l1", axis=0)

    def scores(query):
        cosines = vectors @ vectorizer.transform([query]).toarray()[0]
        mass = start = np.append(np.zeros(wrote.shape[0]), cosines)
        for _ in range(20):
            mass = (step @ (step @ mass) + start) / 2
        return dict(zip(people.classes_, step @ mass, strict=False))

    return scores


def by_texts(papers):
    people = {person for paper in papers for person in paper.people}
    texts_of = {key: [paper.text for paper in papers if key in paper.people] for key in people}
    return lambda query: dict(rank_experts(query, texts_of))


def keys(numbers):
    return tuple(map(str, numbers))


def measure():
    data("experts")
    embed = encoder()
    documents, authors = rows("experts/arnetminer.documents"), rows("experts/arnetminer.authors")
    fields_of = {str(one["id"]): set(one["topics"]) for one in authors if one["candidate"]}
    queries = [one for one in documents if one["topics"]]
    relevant = np.array(
        [[bool(own & {*q["topics"]}) for own in fields_of.values()] for q in queries]
    )

    def precision(method):
        answers = [method(query["text"]) for query in queries]
        scores = np.array([[answer.get(key, 0) for key in fields_of] for answer in answers])
        return interval(100 * average_precisions(scores, relevant))

    papers = [
        Paper(str(d["id"]), d["text"], people=keys(d["authors"]), cites=keys(d["links"]))
        for d in documents
    ]
    model = train_topics(paper.text for paper in papers)
    beside = f"the walk: {precision(by_walk(papers))}; target 42"
    yield Figure("`ExpertIndex`", precision(ExpertIndex.build(papers, model).scores), beside)
    embedded = ExpertIndex.build(papers, model, embed=embed)
    yield Figure("With embeddings", precision(embedded.scores), "target 42")
    ranked = [
        Paper(paper.id, paper.text, people=own)
        for paper in papers
        if (own := tuple(filter(fields_of.__contains__, paper.people)))
    ]
    beside = f"the walk: {precision(by_walk(ranked))}"
    yield Figure("`rank_experts`, from the 199's texts alone", precision(by_texts(ranked)), beside)
