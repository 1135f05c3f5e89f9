"""How well are listings of one paper matched?

F1 in percent, without DOIs, of the pipeline's clustering of all the records of a set. The test
pairs were labelled by Köpcke, Thor and Rahm, and Cora by McCallum and colleagues. Records recur
across splits, which flatters the model. DBLP-Scholar often labels a conference paper and its
journal version as one work, which clustering keeps apart.
"""

from collections import defaultdict
from itertools import combinations

from rapidfuzz import fuzz

from benchmarks.identity.labelled import rows
from benchmarks.rig import Figure
from byline import same_work
from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import as_listing, match_record
from byline.names.folding import fold

# The baseline's least title ratio, as chosen on the valid split, and the target.
PAIR_SETS = {"DBLP-Scholar": (82, 96), "DBLP-ACM": (79, 99)}


def f1(found, true):
    return f"{200 * len(found & true) / (len(found) + len(true)):.1f}"


def scores(found, true):
    right = 100 * len(found & true)
    return f"{f1(found, true)} (precision {right / len(found):.1f}, recall {right / len(true):.1f})"


def like_titles(a, b, least):
    years = a["year"] == b["year"] or not (a["year"] and b["year"])
    return years and fuzz.ratio(fold(a["title"] or ""), fold(b["title"] or "")) >= least


def on_pairs(name, least, target):
    labelled = rows(f"deduplication/{name.lower()}.test.jsonl.gz")
    true = {n for n, pair in enumerate(labelled) if pair["match"]}

    def accepted(test):
        return {n for n, pair in enumerate(labelled) if test(pair["left"], pair["right"])}

    beside = f"title and year: {f1(accepted(lambda a, b: like_titles(a, b, least)), true)}"
    sides = ("left", "right")
    distinct = {(side, str(pair[side])): pair[side] for pair in labelled for side in sides}
    place, joined = {key: n for n, key in enumerate(distinct)}, clustered(distinct.values())
    merged = accepted(
        lambda a, b: tuple(sorted((place["left", str(a)], place["right", str(b)]))) in joined
    )
    yield Figure(name, scores(merged, true), f"{beside}; target {target}")
    yield Figure("Its pairs alone, by `same_work`", f1(accepted(same_work), true))


def pairs_within(groups):
    return {pair for group in groups for pair in combinations(sorted(map(int, group)), 2)}


def pairs_by(labels):
    groups = defaultdict(list)
    for number, label in enumerate(labels):
        groups[label].append(number)
    return pairs_within(groups.values())


def clustered(records):
    """DOIs are withheld, so that only the fuzzy match is tried."""
    listings = (as_listing({**record, "doi": None}) for record in records)
    return pairs_within(
        cluster({str(n): match_record(listing) for n, listing in enumerate(listings)})
    )


def measure():
    for name, (least, target) in PAIR_SETS.items():
        yield from on_pairs(name, least, target)
    cora = rows("deduplication/cora.records.jsonl.gz")
    true = pairs_by(record["cluster"] for record in cora)
    beside = f"equal titles: {f1(pairs_by(fold(record['title']) for record in cora), true)}"
    yield Figure("Cora", scores(clustered(cora), true), beside)
    # Every record here is a work of its own, so each merge is a false one.
    papers = rows("corpus/ieee-vis.jsonl.gz")
    for paper in papers:
        paper["authors"] = [author["person"] for author in paper["authors"]]
    yield Figure(
        f"False merges among {len(papers):,} IEEE VIS papers",
        str(len(clustered(papers))),
        f"equal titles: {len(pairs_by(fold(paper['title']) for paper in papers))}",
    )
