"""The main job on real description pages, replayed on loopback with faults."""

import json
import subprocess
import sys

import pytest

from tests.support.commands import Office

# The trial gives each site an address of its own in 127.0.0.0/8.
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8")


def trial(shared, office, *options):
    command = [sys.executable, "-B", shared / "tools" / "department_trial.py", *options]
    printed = subprocess.check_output(command, env=office.environment, timeout=900)
    return json.loads(printed)


def test_sqlite_and_a_cluster_give_the_same_right_figures(shared, postgres, redis, tmp_path):
    # Every third page is enough here. The benchmark runs the trial on all of them.
    pages, corpus = shared / "data" / "author-pages", tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "pages").symlink_to(pages / "pages")
    (corpus / "cases.jsonl").write_bytes(
        b"".join((pages / "cases.jsonl").read_bytes().splitlines(keepends=True)[::3])
    )
    quick = {"BYLINE_HOST_DELAYS": "*=0.02"}
    cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
    laptop = Office(tmp_path / "laptop", **quick)
    tallies = [trial(shared, laptop, corpus, "--faults", "--keep", laptop.folder)]
    with Office(tmp_path / "cluster", **quick, **cluster) as office:
        office.start("worker"), office.start("worker")
        tallies.append(trial(shared, office, corpus, "--faults"))
        results = [
            [person["indices"] for person in each.people("report").values()]
            for each in (laptop, office)
        ]
    assert results[0] == results[1]
    for tally in tallies:
        assert (tally["against_robots"], tally["fetched_twice"]) == (0, 0)
        assert tally["wrong"] <= 2 and tally["exact"] >= 60
