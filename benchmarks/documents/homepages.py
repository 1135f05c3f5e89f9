"""How well are homepages recognised and ranked?

On test splits: modern pages, model-labelled and mostly from one university, and ExpertSearch's
faculty pages. The baseline is logistic regression on tf-idf. Ranking is a constructed and easy
task.
"""

import time

from parsel import Selector
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from benchmarks.rig import Figure, data
from byline.documents.homepages import co_train, is_homepage, judge_page, rank_homepages
from training.data import rows
from training.homepages.data import pages
from training.homepages.ranking import QUERIES, as_result
from training.homepages.train import as_page, site_name


def markup(row):
    return row.get("html") or as_page(row.get("text", ""))


def bag_of_words():
    def text(url, html):
        page = Selector(f"<html>{html}", type="html")
        shown = page.xpath("//text()[not(parent::script or parent::style)]").getall()
        return f"{url} {' '.join(' '.join(shown).split())[:6000]}"

    known = pages("webkb")[::3] + pages("modern", "dev") + pages("faculty-text", "dev")
    learner = LogisticRegression(C=10, class_weight="balanced", max_iter=300)
    fitted = make_pipeline(TfidfVectorizer(min_df=2, sublinear_tf=True), learner)
    fitted.fit([text(row["url"], markup(row)) for row in known], [row["homepage"] for row in known])
    return lambda url, html: bool(fitted.predict([text(url, html)])[0])


def scores(says):
    """F1 on the modern pages, recall on the faculty pages, and modern pages a CPU second."""
    modern, faculty = pages("modern", "test"), pages("faculty-text", "test")
    recall = sum(says(row["url"], markup(row)) for row in faculty) / len(faculty)
    start = time.process_time()
    said = [says(row["url"], row["html"]) for row in modern]
    speed = len(modern) / (time.process_time() - start)
    return f1_score([row["homepage"] for row in modern], said), recall, speed


def ranking():
    learnt = {site_name(row["url"]) for row in pages("modern", "dev")}
    queries = [
        query for query in rows(QUERIES, "test") if site_name(query["homepage"]) not in learnt
    ]
    ours = bm25 = 0
    for query in queries:
        ranked = rank_homepages(query["query"], list(map(as_result, query["candidates"])))
        ours += ranked[0].url == query["homepage"]
        bm25 += max(query["candidates"], key=lambda page: page["bm25"])["url"] == query["homepage"]
    return Figure("Homepage ranked first", f"{ours} of {len(queries)}", f"BM25 {bm25}")


def measure():
    data("homepage-classification"), data("homepage-ranking")
    (f1, recall, speed), plain = scores(is_homepage), scores(bag_of_words())
    what = f"F1 on {len(pages('modern', 'test'))} modern pages"
    yield Figure(what, f"{f1:.3f}", f"tf-idf {plain[0]:.3f}; target 0.95")
    what = f"Recall on {len(pages('faculty-text', 'test'))} faculty pages"
    yield Figure(what, f"{recall:.3f}", f"tf-idf {plain[1]:.3f}; target 0.95")
    pool = [(row["url"], markup(row)) for row in pages("unlabelled")]
    model = co_train(pool)
    taught = scores(lambda url, html: judge_page(url, html, model).is_homepage)
    what = "Both, after co-training"
    yield Figure(what, f"{taught[0]:.3f} and {taught[1]:.3f}")
    yield ranking()
    beside = f"tf-idf {plain[2]:.0f}; {speed / plain[2]:.1f}×"
    yield Figure("Pages a second", f"{speed:.0f}", beside)
