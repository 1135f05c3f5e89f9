import threading
import time

import pytest
from sqlalchemy import select

from application import accounts
from models.accounts import CredentialKind
from models.db.schema import METADATA
from tests.web.browsing import Client, parsed, text

PASSWORD = "a long café password"


def signed_in(client):
    return client.get("/", follow_redirects=False).status_code == 200


def test_a_password_signs_in_however_name_and_accents_are_typed(bench, stranger):
    accounts.add_account(bench.context, "Ines Ferri", PASSWORD)
    assert stranger.get("/account").url.path == "/sign-in"
    typed = PASSWORD.replace("é", "e\u0301")
    reply = stranger.submit("/sign-in", name=" ines  FERRI", password=typed, back="/account")
    assert text(parsed(reply), "h1") == "ines ferri"
    assert "HttpOnly" in reply.history[0].headers["set-cookie"]


def test_signing_out_ends_the_session_on_the_server(staff, stranger):
    stranger.cookies.update(staff.cookies)
    assert signed_in(stranger)
    staff.submit("/sign-out")
    assert not signed_in(stranger)


def test_a_wrong_name_and_a_wrong_password_look_alike(bench, stranger):
    accounts.add_account(bench.context, "ines", PASSWORD)
    accounts.add_account(bench.context, "no password", None)
    replies = [
        stranger.submit("/sign-in", name=n, password="") for n in ("ines", "x", "no password")
    ]
    assert len({text(parsed(reply, 403)) for reply in replies}) == 1


def test_attempts_are_limited_for_a_while(bench, stranger, monkeypatch):
    accounts.add_account(bench.context, "ines", PASSWORD)
    for _ in range(accounts.MOST_ATTEMPTS_ON_ONE_NAME_FROM_ONE_ADDRESS):
        assert stranger.submit("/sign-in", name="ines", password="wrong").status_code == 403
    assert stranger.submit("/sign-in", name="INES", password=PASSWORD).status_code == 429
    assert accounts.sign_in(bench.context, "ines", PASSWORD, "another address")
    monkeypatch.setattr(bench.database, "now", lambda: time.time() + 16 * 60)
    assert stranger.submit("/sign-in", name="ines", password=PASSWORD).status_code == 200


def test_attempts_from_many_addresses_are_limited_too(bench):
    for address in range(accounts.MOST_ATTEMPTS_ON_ONE_NAME):
        assert accounts.sign_in(bench.context, "ines", "wrong", str(address)) is None
    with pytest.raises(accounts.TooManyAttempts):
        accounts.sign_in(bench.context, "ines", "wrong", "one more")


def test_one_address_cannot_try_a_password_on_name_after_name(bench):
    for name in range(accounts.MOST_ATTEMPTS_FROM_ONE_ADDRESS):
        assert accounts.sign_in(bench.context, str(name), PASSWORD, "here") is None
    with pytest.raises(accounts.TooManyAttempts):
        accounts.sign_in(bench.context, "one more", PASSWORD, "here")


def test_a_link_signs_in_once_and_is_no_session(bench, app):
    accounts.add_account(bench.context, "ines", None)
    ticket = accounts.grant(bench.context, "ines", CredentialKind.TICKET, 60)
    first, second = Client(app), Client(app)
    second.cookies.set("byline_session", ticket)
    assert not signed_in(second)
    assert first.get(f"/sign-in/{ticket}").url.path == "/"
    assert second.get(f"/sign-in/{ticket}").status_code == 403


def test_a_session_expires(bench, staff, monkeypatch):
    monkeypatch.setattr(bench.database, "now", lambda: time.time() + accounts.SESSION_S + 1)
    assert not signed_in(staff)


def test_a_new_password_needs_the_old_one_and_ends_other_sessions(app, staff):
    other = Client(app).sign_in()
    assert staff.submit("/account/password", password="short").status_code == 400
    assert "password is set" in text(parsed(staff.submit("/account/password", password=PASSWORD)))
    assert not signed_in(other)
    assert staff.submit("/account/password", password=PASSWORD * 2).status_code == 403
    assert staff.submit("/account/password", password=PASSWORD * 2, current=PASSWORD).is_success


def test_removing_an_account_ends_its_sessions(bench, staff):
    accounts.remove_account(bench.context, "officer")
    assert not signed_in(staff)


def test_the_database_holds_no_secret(bench, staff):
    staff.submit("/account/password", password=PASSWORD)
    token = text(parsed(staff.submit("/account/tokens", label="library")), ".secret")
    with bench.database.reading() as connection:
        rows = repr([connection.execute(select(t)).all() for t in METADATA.sorted_tables])
    assert "library" in rows
    assert not any(each in rows for each in (PASSWORD, token, staff.cookies["byline_session"]))


@pytest.mark.parametrize("back", ["//127.0.0.2", "http://127.0.0.2/", "/\\127.0.0.2", "/\t/x"])
def test_signing_in_leads_only_to_this_site(bench, stranger, back):
    accounts.add_account(bench.context, "ines", PASSWORD)
    stranger.follow_redirects = False
    reply = stranger.submit("/sign-in", name="ines", password=PASSWORD, back=back)
    assert reply.headers["location"] == "/"


def test_a_crowd_at_the_sign_in_page_is_turned_away_and_not_queued(stranger, monkeypatch):
    monkeypatch.setattr("application.accounts._SIGN_IN_SLOTS", threading.BoundedSemaphore(0))
    assert "in a moment" in text(parsed(stranger.submit("/sign-in", name="a", password="b"), 429))
