import pytest

from tests.integration.analysis import faculty
from tests.support.pipeline import Bench


@pytest.fixture
def evaluated(bench):
    """On each kind of database."""
    return faculty.evaluate(bench)


@pytest.fixture
def embedded(tmp_path):
    bench = Bench(None, tmp_path)
    yield faculty.evaluate(bench)
    bench.database.close()
