import os

from redis import Redis
from rq import SimpleWorker
from sqlalchemy.orm import Session, configure_mappers

from benchmarks.pipeline.textbook import store
from byline.authors import extract_authors

if __name__ == "__main__":
    # Whatever can be done once is done before the timing starts.
    store.Base.metadata.create_all(store.engine)
    configure_mappers()
    with Session(store.engine) as session:
        session.get(store.Page, 0)
    extract_authors("<h1>Title</h1><p>Ada Bruni, Carlo Dalla</p>", ["A Bruni"], title="Title")
    SimpleWorker(["textbook"], connection=Redis.from_url(os.environ["TEXTBOOK_REDIS"])).work()
