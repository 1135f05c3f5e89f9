import gzip
import json

import pytest

from byline import same_work
from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import MatchRecord, match_record
from byline.identity.works.pair_model import MODEL_FILE, features
from byline.identity.works.venues import is_preprint
from byline.sources.files import read_files


def test_the_model_was_fitted_on_todays_features():
    stored = MODEL_FILE.read_json()
    assert stored["features"] == list(features(MatchRecord(), MatchRecord()))
    someone = MatchRecord(title="roots", authors=("bruni ada",), year=2019, venue="plant cell")
    assert stored["features"] == list(features(someone, someone))


@pytest.mark.parametrize(("name", "floor"), [("dblp-scholar", 97), ("dblp-acm", 99)])
def test_the_model_still_fits_the_pairs_that_it_learned_from(shared, name, floor):
    with gzip.open(
        shared / f"data/deduplication/{name}.valid.jsonl.gz", "rt", encoding="utf-8"
    ) as f:
        pairs = [json.loads(line) for line in f]
    found = [pair for pair in pairs if same_work(pair["left"], pair["right"])]
    right, true = (sum(pair["match"] for pair in some) for some in (found, pairs))
    assert 200 * right / (len(found) + true) >= floor


def test_one_persons_lists_from_three_sources_merge_by_published_doi(shared):
    listings = [
        listing
        for path in sorted(shared.glob("data/sources/*/denner-works*"))
        for found in read_files([(path.name, path.read_bytes())])
        for listing in found.listings
    ]
    match_records = {str(n): match_record(listing) for n, listing in enumerate(listings)}
    works = cluster(match_records)
    dois = [{match_records[key].doi for key in work} - {""} for work in works]
    assert max(map(len, dois)) == 1
    assert sum(map(len, dois)) == len(set().union(*dois))
    mixed = [w for w in works if len({is_preprint(listings[int(key)]) for key in w}) == 2]
    assert len(mixed) >= 4


def test_one_persons_lists_from_four_sources(shared):
    paths = [*shared.glob("data/sources/*/denner-works*"), *shared.glob("data/sources/*/*pt-PT*")]
    files = read_files([(path.name, path.read_bytes()) for path in sorted(paths)])
    listings = [listing for found in files for listing in found.listings]
    keyed = cluster({str(n): match_record(listing) for n, listing in enumerate(listings)})
    works = [[listings[int(key)] for key in work] for work in keyed]

    def holding(words):
        return [work for work in works if any(words in each.title.lower() for each in work)]

    # What remains is dated two years from its paper, and names no author.
    assert {w[0].year for w in works if {each.source for each in w} == {"orcid"}} <= {2008, 2012}
    assert len(holding("influence of sponsors on organizational structure")) == 1
    for work in holding("projects: theoretical importance"):
        assert all(len(each.authors.people) <= 1 for each in work)
