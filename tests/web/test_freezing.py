import gzip

import pytest

from tests.web.browsing import parsed, text
from tests.web.scene import ADA, STAFF, STRAY


@pytest.fixture
def frozen(scene):
    """The file's address, its content and its checksum."""
    page = scene.staff.page(f"{scene.run}/freeze")
    address = page.css("a.button::attr(href)").get()
    return address, scene.staff.get(address).content, text(page, ".secret")


def send(scene, address, content, status=200, **fields):
    reply = scene.staff.submit(address, files={"file": ("2026.byline", content)}, **fields)
    return text(parsed(reply, status))


def reject_a_paper(scene):
    paper = scene.key(ADA, STRAY)
    parsed(
        scene.staff.submit(f"{scene.person(ADA)}/corrections", kind="reject", paper=paper, why="No")
    )


def test_a_frozen_file_recomputes_and_an_edited_one_is_found_out(scene, frozen):
    _, content, checksum = frozen
    assert ": sound." in send(scene, "/recompute", content, checksum=checksum)
    assert "not sound" in send(scene, "/recompute", content, checksum="0" * 64)
    edited = gzip.compress(gzip.decompress(content).replace(b"Tidal", b"Bridal"))
    assert "not sound" in send(scene, "/recompute", edited)
    assert "was changed" in send(scene, f"{scene.run}/compare", edited, 400)
    assert "not a frozen result" in send(scene, "/recompute", b"name\nAda Bruni\n", 400)


def test_no_file_is_given_under_a_checksum_that_is_not_its_own(scene, frozen):
    reject_a_paper(scene)
    assert "has changed" in text(parsed(scene.staff.get(frozen[0]), 400))
    scene.bench.run = scene.bench.submit(*STAFF, refresh=True)
    assert "when it is over" in text(parsed(scene.staff.get(f"{scene.run}/freeze"), 400))


def test_a_run_is_compared_with_a_frozen_file_and_with_an_earlier_run(scene, frozen):
    scene.bench.evaluate(*STAFF, refresh=True)
    reject_a_paper(scene)
    by_run = text(scene.staff.page(f"{scene.run}/compare", old=1))
    for shown in (by_run, send(scene, f"{scene.run}/compare", frozen[1])):
        assert "65–7565 decisions" in shown and "1 changed" in shown
