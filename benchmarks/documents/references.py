"""How exactly are reference strings read?

F1 of exact fields, on test strings tagged by the makers of UMass Citation, Cora and ParsCit. The
plain CRF only labels words, and learns from less data: the set's own training part, or AnyStyle's.
For author counts, each UMass string is put on a homepage.
"""

import time

from benchmarks.rig import Figure, data
from byline.documents.publication_lists import read_publication_list
from byline.documents.references import parse_reference
from byline.documents.references.tagger import shipped_tagger
from training.homepages.train import as_page
from training.references.data import load
from training.references.scoring import baseline, f1, ours, tally
from training.references.train import test_sets


def family_names(example):
    """UMass tags each word of a family name, so neighbours with no comma between are one."""
    found, goes_on = [], False
    for start, end, _, tag in example.spans:
        word, is_family = (
            example.text[start:end],
            tag.startswith("authors") and tag.endswith("last"),
        )
        if is_family:
            found.append(f"{found.pop()} {word}" if goes_on else word)
        goes_on = is_family and not word.endswith(",")
    return [name.strip(" ,.") for name in found]


def counts_on_homepages(examples):
    entries = exact = wrong = 0
    for example in examples:
        if not (example.field("title") and (true := family_names(example))):
            continue
        page = f"<h2>Publications</h2><li>{as_page(example.text)}</li></html>"
        entries += 1
        for paper in read_publication_list(page, "https://example.org/", owner=true[0]).listings:
            count = paper.authors.count
            exact += count.exact
            wrong += not count.low <= len(true) + paper.authors.cut <= (count.high or 10**6)
    return Figure(
        f"Author counts of {entries} entries",
        f"{exact} exact, {wrong} wrong",
    )


def a_second(parse, texts):
    start = time.process_time()
    for text in texts:
        parse(text)
    return len(texts) / (time.process_time() - start)


def measure():
    data("reference-parsing")
    tested = test_sets()
    umass, cora = baseline(load("umass", "train")), baseline(load("cora", *"0123456"))
    core = baseline(load("anystyle-core"))
    for name, key, plain, target in (
        ("UMass", "umass test", umass, "; target 0.93"),
        ("Cora", "cora folds 7-9", cora, "; target 0.95"),
        ("CiteSeerX", "citeseerx", core, ""),
        ("Humanities", "mixed-humanities", core, ""),
    ):
        mine, theirs = (f1(tally(each, tested[key])) for each in (ours(shipped_tagger()), plain))
        what = f"{name}, {len(tested[key])} strings"
        yield Figure(what, f"{mine:.3f}", f"plain CRF {theirs:.3f}{target}")
    yield counts_on_homepages(tested["umass test"])
    texts = [each.text for each in tested["anystyle-gold"]]
    mine, theirs = a_second(parse_reference, texts), a_second(umass, texts)
    beside = f"plain CRF {theirs:,.0f}"
    yield Figure("Strings a second", f"{mine:,.0f}", beside)
