"""Are a paper's keyphrases those that its authors chose?

F1 at five phrases, on KDD papers collected by Gollapalli, Caragea and colleagues. The model was
trained on other computing papers (WWW and IEEE VIS), while YAKE and CiteTextRank use no training,
so expect a smaller lead in other fields.
"""

import re
import time
from functools import cache

import numpy as np
from nltk.stem import PorterStemmer
from yake import KeywordExtractor

from benchmarks.rig import Figure, data, duration
from benchmarks.topics.intervals import interval
from byline.topics import cite_text_rank, keyphrases
from training.keyphrases import labelled

TOP = 5

stem = cache(PorterStemmer().stem)


def distinct(phrases):
    stems = (" ".join(map(stem, re.findall("[a-z0-9]+", one.lower()))) for one in phrases)
    return list(dict.fromkeys(filter(None, stems)))


def f1(found, gold):
    found, gold = distinct(found)[:TOP], distinct(gold)
    return 200 * len(set(found) & set(gold)) / (len(found) + len(gold))


def scored(papers, method):
    """The method's F1 on each paper, and its time for one."""
    method(papers[0])
    start = time.process_time()
    found = list(map(method, papers))
    each = (time.process_time() - start) / len(papers)
    return np.array([f1(own, one.gold) for own, one in zip(found, papers, strict=True)]), each


def with_contexts(method):
    return lambda paper: method(paper.title, paper.abstract, cited=paper.cited, citing=paper.citing)


def measure():
    data("keyphrases")
    papers = [paper for paper in labelled("kdd") if paper.in_subset]
    extract = KeywordExtractor(n=3, top=10).extract_keywords
    alone, our_time = scored(papers, lambda paper: keyphrases(paper.title, paper.abstract))
    yake, its_time = scored(papers, lambda p: [k for k, _ in extract(f"{p.title}. {p.abstract}")])
    yield Figure(f"{len(papers)} titles and abstracts", interval(alone), f"YAKE {interval(yake)}")
    full, published = (scored(papers, with_contexts(m))[0] for m in (keyphrases, cite_text_rank))
    beside = f"CiteTextRank {interval(published)}; target 22"
    yield Figure("With citation contexts", interval(full), beside)
    yield Figure("What contexts add", interval(full - alone))
    beside = f"YAKE {duration(its_time)}, {its_time / our_time:.1f}×; target 2×"
    yield Figure("Time, without contexts", duration(our_time), beside)
