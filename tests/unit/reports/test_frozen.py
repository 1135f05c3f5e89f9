import gzip
import io
from dataclasses import replace
from fractions import Fraction

import msgspec
import pytest

from application.frozen import verify
from application.results import open_report, sole_person
from byline.errors import BylineError
from byline.indices.catalogue import ALL_KEYS
from byline.indices.rules import Rules
from byline.indices.values import Range
from byline.results.frozen import FrozenFile, container, freeze
from byline.results.method import Method
from byline.results.report import EncodedRange, decode_range, encode_range
from interfaces.cli.results import write_frozen
from interfaces.reports.files import json_result
from tests.unit.reports.making import ada, failed, judged, listing, report, someone

METHOD = Method(Rules(2026, formulas=(("root", "sum(citations**0.5)"),)), (*ALL_KEYS, "root"))
PHYSICIST = someone(listing(1, 30), listing(9, 4, 300), name="Bo Rossi")
RESULT = report(ada(), PHYSICIST, failed(), method=judged(0.9, METHOD), simulated=True)


def frozen_bytes(result=RESULT):
    file = io.BytesIO()
    freeze(result, file)
    return file.getvalue()


def opened(data):
    return FrozenFile("a.byline", lambda: io.BytesIO(data))


def edited(old, new, *, reseal=False):
    content = gzip.decompress(frozen_bytes())
    assert old in content
    content = content.replace(old, new, 1)
    if not reseal:
        return content
    file = io.BytesIO()
    container.write_with_checksum(content.splitlines()[:-1], file)
    return file.getvalue()


def test_a_frozen_result_gives_all_that_the_original_gave():
    frozen = opened(frozen_bytes())
    before, after = (
        b"".join(json_result.result_json(r, with_works=True)) for r in (RESULT, frozen.report())
    )
    assert before == after
    assert verify(frozen, frozen.checksum.upper()).sound
    assert frozen_bytes(frozen.report()) == frozen_bytes()


def test_a_rosters_private_columns_stay_out_and_no_verdict_is_given_without_them():
    people = ada(extra=(("tax code", "BRNDAA"), ("leave", "12.5"))), ada()
    assert b"12.5" in gzip.decompress(frozen_bytes(report(*people, method=judged(0.5))))
    data = frozen_bytes(report(*people))
    assert b"BRNDAA" not in gzip.decompress(data) and b"12.5" not in gzip.decompress(data)
    first, second = opened(data).report(judged(0.5)).people()
    assert first.assessment.member == second.assessment.member
    assert first.verdict.outcome == "undecided" and "left out" in first.verdict.reason


def test_a_fraction_of_any_length_is_kept_exactly():
    value = Range(Fraction(7**6000, 3**11000), None)
    assert (
        decode_range(
            msgspec.json.decode(msgspec.json.encode(encode_range(value)), type=EncodedRange)
        )
        == value
    )


def test_a_shared_byline_is_stored_once():
    assert gzip.decompress(frozen_bytes()).count(b'\n{"work":') == 5


def test_other_figures_come_from_the_same_papers():
    report = opened(frozen_bytes()).report(Method(Rules(2026, first_year=2021), ("papers",)))
    person = next(report.people())
    assert (person.indices["papers"].low, person.verdict, person.assessment.notes) == (0, None, ())


def test_an_edited_count_shows_in_the_checksum_and_the_figures():
    found = verify(opened(edited(b'{"low":30,"high":30}', b'{"low":31,"high":31}')))
    assert not found.sound
    assert "changed after it was frozen" in found.findings[0]
    assert "  Ada Bruni: Citations was frozen as 60, and recomputes to 61." in found.findings


def test_an_edited_title_shows_in_the_checksum_alone():
    found = verify(opened(edited(b'"Faculty"', b'"College"')))
    assert not found.sound
    assert "recomputes to its frozen value" in found.findings[-1]


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [(b'"h":[3,3]', b'"h":[4,4]', "h was"), (b'"undecided"', b'"pass"', "The verdict was")],
)
def test_a_figure_that_does_not_recompute_is_named_under_a_good_checksum(old, new, what):
    frozen = opened(edited(old, new, reseal=True))
    assert frozen.intact
    assert not verify(frozen).sound
    assert next(frozen.report().people()).assessment.notes[-1].startswith(what)


def test_a_resealed_file_differs_from_the_recorded_checksum():
    recorded = opened(frozen_bytes()).checksum
    assert not verify(opened(edited(b'"Faculty"', b'"College"', reseal=True)), recorded).sound


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: b"", "not a frozen result"),
        (lambda: b"name,orcid\n", "not a frozen result"),
        (lambda: frozen_bytes()[:-300], "cut short"),
        (lambda: gzip.decompress(frozen_bytes())[:-300], "ends before its checksum"),
        (lambda: frozen_bytes()[:-8] + bytes(8), "cannot be unpacked"),
        (lambda: edited(b'"version":1,', b'"version":2,"x":'), "newer Byline"),
        (lambda: edited(b'"year":2026', b'"year":"x"'), "cannot be read"),
        (lambda: edited(b'"items":[{', b'"items":[],"x":[{'), "lack evidence"),
    ],
)
def test_a_bad_file_gets_a_plain_error(data, message):
    with pytest.raises(BylineError, match=f"a.byline .*{message}"):
        verify(opened(data()))


@pytest.mark.parametrize("limit", ["MOST_FILE_BYTES", "MOST_LINE_BYTES"])
def test_an_oversized_file_is_refused(monkeypatch, limit):
    data = frozen_bytes()
    monkeypatch.setattr(container, limit, 2000)
    with pytest.raises(BylineError, match="larger"):
        opened(data)


def test_a_file_is_known_by_its_content_and_never_replaced_unasked(tmp_path):
    path = tmp_path / "result.json"
    write_frozen(RESULT, path)
    assert sole_person(open_report(str(path), person="rossi")).indices["papers"].high == 2
    with pytest.raises(BylineError, match="would be lost"):
        write_frozen(RESULT, path)
    write_frozen(replace(RESULT, title="Again"), path, force=True)
    assert open_report(str(path)).title == "Again"
    path.write_bytes(edited(b'"Faculty"', b'"College"'))
    with pytest.raises(BylineError, match="changed after it was frozen"):
        open_report(str(path))
