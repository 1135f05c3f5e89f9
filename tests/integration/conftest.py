import pytest

from tests.support.pipeline import Bench


@pytest.fixture
def bench(database_url, tmp_path):
    bench = Bench(database_url, tmp_path)
    yield bench
    bench.context.database.close()
