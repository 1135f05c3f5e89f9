"""Do a topic's papers carry the first phrase of its label?

The share of each topic's twenty main papers that hold the phrase. The baseline is the topic's
leading word, which is commoner but says less. IEEE VIS and York are a fit.
"""

from heapq import nlargest
from statistics import mean

from benchmarks.rig import Figure, data
from byline.topics import train_topics
from byline.topics.lda.typical import MIN_SHARE
from training.experts.coverage import records


def carried(phrase, papers):
    return mean(phrase.lower() in paper.text.lower() for paper in papers)


def summary(phrases, largest):
    return f"{mean(map(carried, phrases, largest)):.0%}"


def main_papers(shares, papers):
    pairs = nlargest(20, zip(shares, papers, strict=True), lambda pair: pair[0])
    return [paper for _, paper in pairs]


def measure():
    data("attribution")
    for name, field in (("IEEE VIS", "visualisation"), ("York", "York"), ("UTB", "utb")):
        papers = [one.paper for one in records(field)]
        model = train_topics(paper.text for paper in papers)
        shares = model.mixtures(paper.text for paper in papers)
        shares *= shares >= MIN_SHARE
        shares /= shares.sum(axis=1, keepdims=True).clip(1e-9)
        largest = [main_papers(shares[:, one.number], papers) for one in model.topics]
        phrases = [one.label.split(", ")[0] for one in model.topics]
        longer = f"{mean(' ' in phrase for phrase in phrases):.0%} have several words"
        words = [one.words[0] for one in model.topics]
        yield Figure(name, f"{summary(phrases, largest)}; {longer}", summary(words, largest))
