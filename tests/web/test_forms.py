"""What every form does when it fails, and when its page is reloaded."""

import pytest

from application import accounts
from interfaces.web.failed_forms import without_commands
from tests.web.browsing import parsed, text
from tests.web.scene import ADA, MARKUP, TIDES


def wrong_fields(page):
    """The names of the fields that have an error beside them."""
    return page.xpath("//*[@aria-invalid][following-sibling::*[@role='alert']]/@name").getall()


def test_a_form_that_fails_keeps_what_was_typed_and_marks_the_field(scene):
    paper = f"{scene.person(ADA)}/papers/{scene.key(ADA, TIDES)}"
    why = f"Line one\nline two {MARKUP}</textarea>"
    page = parsed(scene.staff.fill(paper, "/corrections", kind="count", authors="0", why=why), 400)
    assert text(page, "h1") == TIDES.title
    (form,) = page.css("details[open] form")
    assert wrong_fields(form) == ["authors"]
    assert form.css("[name=authors]::attr(value)").get() == "0"
    assert form.css("textarea[name=why]::text").get() == why
    assert not page.css(".outside")


def test_ticks_are_kept_and_passwords_are_not(staff):
    typed = {"label": "Reports", "days": "x", "can_queue": "true"}
    page = parsed(staff.fill("/account", "/tokens", **typed), 400)
    assert wrong_fields(page) == ["days"]
    assert page.css("[checked]::attr(name)").getall() == ["can_queue"]
    reply = staff.fill("/account", "/password", password="too short")
    assert wrong_fields(parsed(reply, 400)) == ["password"]
    assert "too short" not in reply.text


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"formulas": "nonsense"}, "formulas"),
        ({"baseline": "table"}, "baseline_table"),
        ({"exercise": "asn", "deadline": ""}, "deadline"),
        ({"exercise": "asn", "deadline": "2026-01-01"}, "thresholds"),
        ({"exercise": "asn", "deadline": "2026-01-01", "settings": "full"}, "settings"),
        ({"exercise": "asn", "deadline": "2026-01-01", "settings": "h index = x"}, "settings"),
    ],
)
def test_an_error_names_no_option_and_stands_by_its_field(scene, typed, field):
    page = parsed(scene.staff.fill(f"{scene.run}/again", "/again", **typed), 400)
    assert wrong_fields(page) == [field]
    assert "--" not in text(page, "[role=alert]")


def test_advice_for_the_command_line_is_left_out_and_quoted_text_is_not():
    assert without_commands("No run '--x1'. `byline status --all` lists them.") == "No run '--x1'."


def test_reloading_makes_no_second_token_or_link(scene):
    staff = scene.staff
    for made in (
        lambda: staff.fill("/account", "/tokens", label="Reports"),
        lambda: staff.fill(scene.person(ADA), "/links", days=30),
    ):
        reply = made()
        assert text(parsed(reply), ".secret") and reply.request.method == "GET"
        assert not staff.page(reply.url).css(".secret")
        assert "byline_secret" not in staff.cookies
    assert len(accounts.list_tokens(scene.bench.context)) == 1
    assert len(staff.page(scene.person(ADA)).css("#links li")) == 1


def test_revoking_every_link_asks_first(scene):
    ada, results = scene.researcher(ADA), scene.staff.page(scene.run)
    assert not results.css("[action$=revoke], [formaction$=revoke]")
    question = results.css("a[href$=revoke]::attr(href)").get()
    scene.staff.page(question)
    ada.page("/my")
    scene.staff.fill(question, "/revoke")
    assert ada.get("/my").status_code == 403
