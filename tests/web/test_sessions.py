"""Sessions: revocation on the server, restarts, several tabs and trusted proxies."""

from datetime import timedelta

import pytest
from flask import request
from sqlalchemy import select

from resource_db import UsageError, accounts
from resource_db.db.tables.accounts import account_session
from resource_db.web import Site, create_app, serve
from tests.web.http_client import PASSWORD, Page

DECISION = {"word": "slay.v", "verdict": "accept", "state_token": 0}
SESSION_COOKIE = "framelex-80-session"
BROWSER_COOKIE = "framelex-80-browser"


def sign_in(client, name="first"):
    page = client.post("/sign-in", name=name, password=PASSWORD)
    assert page.get_class_texts("curator") == [name]
    return client


def get_token(client):
    return client.get("/sign-in").get_value("csrf_token")


def submit(client, path, token, **fields):
    """POST with the CSRF token of a page that was loaded earlier."""
    response = client.raw.post(path, data={"csrf_token": token, **fields}, follow_redirects=True)
    return Page(response.text, response.status_code, response.request.url)


def copy_cookies(source, target):
    for name in SESSION_COOKIE, BROWSER_COOKIE:
        target.raw.set_cookie(name, source.raw.get_cookie(name).value)
    return target


@pytest.fixture
def client(create_client, trained):
    trained.add_account("first", PASSWORD)
    return sign_in(create_client(trained))


def test_sign_out_revokes_only_that_session(client, create_client, trained):
    restored_client = copy_cookies(client, create_client(trained))
    other_client = sign_in(create_client(trained))
    assert restored_client.get("/").get_class_texts("curator") == ["first"]
    client.post("/sign-out")
    assert "/sign-in" in restored_client.get("/").url
    assert other_client.get("/").get_class_texts("curator") == ["first"]


def test_sign_out_without_a_valid_token_keeps_the_session(client):
    page = submit(client, "/sign-out", "stale")
    assert (page.url, page.get_class_texts("curator")) == ("http://localhost/", ["first"])


def test_recreating_an_account_does_not_restore_its_sessions(client, trained):
    trained.remove_account("first")
    trained.add_account("first", PASSWORD)
    assert "/sign-in" in client.get("/").url


def test_password_change_ends_a_session_created_with_the_old_password(empty_db):
    account = empty_db.add_account("first", PASSWORD)
    empty_db.set_password("first", PASSWORD + "!")
    assert empty_db.find_session_account(empty_db.create_session(account)) is None


def test_expired_sessions_are_rejected_and_deleted(empty_db, store, monkeypatch):
    account = empty_db.add_account("first", PASSWORD)
    with monkeypatch.context() as patch:
        patch.setattr(accounts, "SESSION_LIFETIME", timedelta(0))
        assert empty_db.find_session_account(empty_db.create_session(account)) is None
    token = empty_db.create_session(account)
    [row] = store.fetch_rows(select(account_session))
    assert empty_db.find_session_account(token) == account
    assert not any(empty_db.find_session_account(value) for value in row)


def test_removing_the_last_account_does_not_open_the_workbench(client, trained):
    token = get_token(client)
    trained.remove_account("first")
    assert submit(client, "/review/Killing", token, **DECISION).status == 401
    assert "/sign-in" in client.get("/").url
    with pytest.raises(UsageError, match="account disable-sign-in"):
        serve(trained, Site(port=0))
    trained.disable_sign_in()
    assert "/sign-in" not in client.get("/").url
    assert submit(client, "/review/Killing", token, **DECISION).status == 400
    assert trained.history() == []


def test_sign_in_cannot_be_disabled_while_an_account_exists(empty_db):
    empty_db.add_account("first", PASSWORD)
    with pytest.raises(UsageError, match="accounts: first"):
        empty_db.disable_sign_in()
    assert empty_db.requires_sign_in()


def test_open_page_and_sign_out_work_after_a_restart(client, create_client, trained):
    token = get_token(client)
    restarted_client = copy_cookies(client, create_client(trained))
    assert submit(restarted_client, "/review/Killing", token, **DECISION).status == 200
    assert [decision.curator for decision in trained.history()] == ["first"]
    for _ in range(2):
        assert submit(restarted_client, "/sign-out", token).url.endswith("/sign-in")


def test_page_of_another_curator_cannot_submit(client, trained):
    trained.add_account("second", PASSWORD)
    token = get_token(client)
    sign_in(client, "second")
    page = submit(client, "/review/Killing", token, **DECISION)
    assert (page.status, "another curator" in page.messages) == (400, True)
    assert trained.history() == []


def test_write_from_another_origin_is_rejected(client, trained):
    fields = {"csrf_token": get_token(client), **DECISION}
    response = client.raw.post(
        "/review/Killing", data=fields, headers={"Origin": "http://localhost:81"}
    )
    assert (response.status_code, trained.history()) == (400, [])


@pytest.mark.parametrize(
    ("options", "peer", "is_trusted"),
    [
        ({"host": "::1"}, "::1", True),
        ({"host": "192.0.2.7"}, "192.0.2.7", True),
        ({"host": "0.0.0.0"}, "192.0.2.7", False),
        ({"trusted_proxies": ["192.0.2.0/24"]}, "192.0.2.7", True),
        ({"trusted_proxies": ["192.0.2.0/24"]}, "127.0.0.1", False),
    ],
)
@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_forwarded_address_is_used_only_from_a_trusted_proxy(
    empty_db, caplog, options, peer, is_trusted
):
    """The test client calls the application directly: no socket is opened."""
    test_client = create_app(empty_db, Site(https=True, **options)).test_client()
    with test_client:
        test_client.get(
            "/static/icon.svg",
            headers={"X-Forwarded-For": "198.51.100.1, 198.51.100.2"},
            environ_base={"REMOTE_ADDR": peer},
        ).close()
        assert request.remote_addr == ("198.51.100.2" if is_trusted else peer)
    assert (f"--trusted-proxy {peer}" in caplog.text) != is_trusted


def test_trusted_proxy_must_be_an_address():
    with pytest.raises(UsageError, match=r"--trusted-proxy must be an IP address.*'nginx'"):
        Site(trusted_proxies=["nginx"]).get_proxy_networks()


@pytest.mark.parametrize(
    ("site", "expected_url"),
    [
        (Site(host="::1"), "http://[::1]:8765/"),
        (Site(host="::1", https=True), "https://localhost/"),
        (Site(https=True, allowed_hosts=["lex.example:8443"]), "https://lex.example:8443/"),
        (Site(https=True, allowed_hosts=["https://lex.example/"]), "https://lex.example/"),
        (Site(https=True, allowed_hosts=["::1"]), "https://[::1]/"),
    ],
)
def test_public_url(site, expected_url):
    assert site.get_public_url() == expected_url
