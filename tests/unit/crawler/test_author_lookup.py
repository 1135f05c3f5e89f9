"""Which pages are read to complete a work's author list."""

import pytest

from byline.records import Listing
from models.settings import Settings
from workers.pipeline.author_lookup import lookup_targets

PRESS = "https://press.example/tides"
PREPRINTS = (
    "https://arxiv.org/abs/2203.01808",
    "https://www.biorxiv.org/content/1",
    "https://doi.org/10.48550/arXiv.2203.01808",
)


def pages(**fields):
    listing = Listing("dblp", "Tides in shallow lakes", urls=(*PREPRINTS, PRESS), **fields)
    return lookup_targets([listing], Settings(), services=False)


def test_a_preprints_page_does_not_give_the_authors_of_a_published_paper():
    assert pages(venue="Physical Review D") == [PRESS]
    assert pages(doi="10.5555/tides") == [PRESS, "https://doi.org/10.5555/tides"]


@pytest.mark.parametrize("venue", [None, "arXiv preprint"])
def test_a_preprints_page_is_read_if_no_published_version_is_known(venue):
    assert pages(venue=venue) == [*PREPRINTS, PRESS]
