"""Co-train the homepage classifier on a crawl's own pages."""

from dataclasses import replace

from sqlalchemy import Connection

from byline.documents.homepages import HomepageModel, shipped_model
from byline.documents.homepages.classify import Views
from byline.documents.homepages.co_training import MOST_PAGES, co_train_views
from byline.errors import BylineError
from models.db.serialization import pack, unpack
from models.discovery import crawls, frontier
from models.rosters.runs import Run
from workers.context import Context

FEWEST_PAGES = 20


def features_of(views: Views) -> bytes:
    """The two views of a page, as hashed features. None of its text is among them."""
    return pack(replace(views, owner=None))


def model_of(connection: Connection, run: Run) -> HomepageModel:
    own = crawls.model_of(connection, run.id)
    return HomepageModel.from_bytes(own) if own else shipped_model()


def learn(context: Context, run: Run) -> tuple[HomepageModel, int]:
    """The crawl's model adapted to its pages, and their number."""
    with context.database.reading() as connection:
        stored = frontier.features(connection, run.id, MOST_PAGES)
        start = model_of(connection, run)
    if len(stored) < FEWEST_PAGES:
        raise BylineError(
            f"Run {run.id} read {len(stored)} pages, and co-training needs {FEWEST_PAGES}. "
            "Crawl further, with a higher --budget or more sites in --allow."
        )
    return co_train_views([unpack(data, Views) for data in stored], start), len(stored)
