"""Which sources serve a row when none is named."""

import pytest

from byline.indices.rules import Rules
from byline.results.method import Method
from models.papers.queries import Query, QueryKind
from models.rosters.runs import Enrolment
from tests.support.pipeline import member
from workers.pipeline.source_queries import queries_of

ORCID = "0000-0002-1825-0097"


@pytest.mark.parametrize(
    ("ids", "files", "sources"),
    [
        ({}, [], ["openalex"]),
        ({"orcid": ORCID}, [], ["openalex"]),
        ({"orcid": ORCID, "scholar": "A"}, [], ["scholar"]),
        ({"openalex": "A1", "scholar": "A"}, ["scopus"], ["scopus", "openalex", "scholar"]),
        ({"dblp": "1/2"}, [], ["dblp"]),
        ({"dblp": "1/2", "orcid": ORCID}, [], ["openalex"]),
        ({"dblp": "1/2", "scholar": "A"}, [], ["scholar"]),
        ({"arxiv": "bruni_a_1", "orcid": ORCID}, ["scopus"], ["scopus"]),
    ],
)
def test_a_source_without_counts_is_a_last_resort(ids, files, sources):
    row = Enrolment(
        member("Ada Bruni", **ids), tuple(Query(f, QueryKind.FILE, "1:1") for f in files)
    )
    assert [query.source for query in queries_of(row, Method(Rules(2026)), [])] == sources
