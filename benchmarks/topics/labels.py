"""Do a topic's own papers carry the first phrase of its label?

Topics are found in the IEEE VIS abstracts (Vispubdata) and in the titles of two universities'
exports. This is a fit, since VIS and York were seen in development. The typical papers are the
eight that a topic's page shows. The label is chosen with them in view, so the second figure uses
the twenty papers with the largest share of the topic instead. The baseline is the topic's leading
word.
"""

from heapq import nlargest
from statistics import mean

from benchmarks.rig import Figure, data
from byline.topics import train_topics
from byline.topics.lda.typical import MIN_SHARE, TYPICAL_PAPERS, typicality
from training.experts.coverage import records


def carried(phrase, papers):
    return mean(phrase.lower() in paper.text.lower() for paper in papers)


def summary(phrases, typical, largest):
    enough = sum(carried(*pair) >= 1 / 3 for pair in zip(phrases, typical, strict=True))
    return (
        f"in a third of the typical papers for {enough} of {len(phrases)} topics; "
        f"in {mean(map(carried, phrases, largest)):.0%} of the twenty; "
        f"{mean(' ' in phrase for phrase in phrases):.0%} have several words"
    )


def leading_papers(topic, shares, papers):
    pairs = list(zip(shares, papers, strict=True))
    typical = nlargest(TYPICAL_PAPERS, pairs, lambda p: typicality(p[0], p[1].title, topic.words))
    largest = nlargest(20, pairs, lambda pair: pair[0])
    return [[paper for _, paper in found] for found in (typical, largest)]


def measure():
    data("attribution")
    for name, field in (("IEEE VIS", "visualisation"), ("York", "York"), ("UTB", "utb")):
        papers = [one.paper for one in records(field)]
        model = train_topics(paper.text for paper in papers)
        shares = model.mixtures(paper.text for paper in papers)
        shares *= shares >= MIN_SHARE
        shares /= shares.sum(axis=1, keepdims=True).clip(1e-9)
        found = [leading_papers(one, shares[:, one.number], papers) for one in model.topics]
        typical, largest = zip(*found, strict=True)
        yield Figure(
            f"{name}, {len(papers):,} papers",
            summary([one.label.split(", ")[0] for one in model.topics], typical, largest),
            summary([one.words[0] for one in model.topics], typical, largest),
        )
