import json
import time

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from application.results import report_of
from application.runs import find_run, get_run
from byline.units.options import UnitOptions
from interfaces.reports.files import json_result
from tests.web.scene import ADA, CARLO, TIDES
from tests.web.test_queue import PAPERS

ROSTER = ("r.csv", b"name,publications\nAda Bruni,ada.csv\nCarlo Dalla,carlo.csv\n")


@pytest.fixture
def api(scene, stranger):
    stranger.headers.update(scene.token(can_queue=True))
    return stranger


def test_results_are_those_of_the_command_line(scene, api):
    report = report_of(scene.bench.context, scene.bench.run)
    expected = json.loads(b"".join(json_result.result_json(report, with_works=True)))["researchers"]
    table = api.get("/api/runs/1/researchers").json()
    assert [line["indices"] for line in table["items"]] == [each["indices"] for each in expected]
    address = f"/api/runs/1/researchers/{scene.number(ADA)}"
    works = expected[0].pop("works")
    assert api.get(address).json().items() >= expected[0].items()
    assert api.get(f"{address}/works?limit=1&offset=2").json()["items"][0]["key"] == works[2]["key"]
    assert api.get(f"{address}/works/{scene.key(ADA, TIDES)}").json() == works[0]
    first = api.get("/api/runs/1/researchers?sort=citations&limit=1").json()
    assert (first["total"], first["items"][0]["name"]) == (4, CARLO.name)
    assert api.get("/api/runs/1/review").json()["items"][0]["topic"] == "identity"


def test_a_roster_is_queued_and_followed(scene, api):
    files = [("roster", ROSTER), ("files", ("ada.csv", PAPERS))]
    reply = api.post("/api/runs", data={"name": "Physics", "index": "h"}, files=files)
    assert (reply.status_code, reply.json()["state"]) == (202, "running")
    assert "carlo.csv was not uploaded" in reply.json()["problems"][0]
    scene.bench.finish(find_run(scene.bench.context))
    assert api.get("/api/runs").json()["items"][0]["state"] == "done"
    lines = api.get("/api/runs/2/researchers").json()["items"]
    assert [line["indices"] for line in lines] == [{"h": {"low": 1, "high": 1}}, {"h": None}]
    assert "cannot be paused" in api.post("/api/runs/2/control/pause").json()["detail"]


def test_a_roster_that_is_known_by_its_path_does_not_give_it_away(scene, api, tmp_path):
    scene.bench.submit(ADA, roster=str(tmp_path / "physics.csv"))
    assert api.get("/api/runs").json()["items"][0]["roster"] == "physics"


def test_a_token_only_reads_unless_told_and_can_expire_or_be_revoked(scene, stranger, monkeypatch):
    stranger.headers.update(scene.token(days=1))
    assert stranger.get("/api/runs").status_code == 200
    assert stranger.post("/api/runs/1/control/retry").status_code == 403
    with monkeypatch.context() as later:
        later.setattr(scene.bench.database, "now", lambda: time.time() + 86401)
        assert stranger.get("/api/runs").status_code == 401
    scene.staff.submit(scene.staff.page("/account").css("td form::attr(action)").get())
    assert stranger.get("/api/runs").status_code == 401


def test_schemathesis_finds_no_server_error_and_no_reply_off_the_schema(scene, api):
    """The application is called in this process, and nothing works on the runs that it queues."""
    schema = schemathesis.openapi.from_dict(api.get("/api/openapi.json").json())
    schema.app = scene.app
    real = {
        "run_id": 1,
        "roster_id": 1,
        "researcher_id": scene.number(ADA),
        "key": scene.key(ADA, TIDES),
    }
    headers = scene.token(can_decide=True) | {"Host": "127.0.0.1"}
    answered = set()
    operations = [found.ok() for found in schema.get_all_operations()]
    # Deleting the run first would leave the other operations nothing to find.
    operations.sort(key=lambda operation: operation.method == "delete")
    for operation in operations:

        @settings(max_examples=25, suppress_health_check=list(HealthCheck))
        @given(st.one_of(*(operation.as_strategy(mode) for mode in GenerationMode)), st.booleans())
        def check(case, aim):
            # Random ids would find nothing, and random bytes are no roster.
            if aim and case.path_parameters:
                case.path_parameters |= {k: v for k, v in real.items() if k in case.path_parameters}
            if aim and isinstance(case.body, dict) and case.path == "/api/runs":
                case.body = case.body | {"roster": ROSTER[1]}
            reply = case.call(base_url="http://127.0.0.1", headers=headers)
            case.validate_response(reply, checks=[not_a_server_error, response_schema_conformance])
            if reply.status_code < 300:
                answered.add(case.operation.label)

        check()
    # The requests get past the gate. Which of them happen to be valid throughout is up to chance.
    assert len(answered) > len(operations) / 2


def test_a_new_version_keeps_the_choices_for_units_and_their_table(scene, api):
    files = [("roster", ROSTER), ("files", ("ada.csv", PAPERS))]
    table = "own.csv", b"field,year,mean\n,2020,4\n"
    chosen = {"name": "Physics", "counting": "fractional", "credit": "at-publication"}
    api.post("/api/runs", data=chosen, files=[*files, ("baseline_table", table)])
    reply = api.post(
        "/api/runs", data={"name": "Physics", "update": True, "year": 2024}, files=files
    )
    options = get_run(scene.bench.context, reply.json()["run"]).method.units
    assert options == UnitOptions("table", "fractional", "at-publication", 2, *table)
