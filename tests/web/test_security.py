"""Security: hosts, tokens, escaping, limits and accounts."""

import io
import shutil
import socket
from contextlib import closing
from http.client import HTTPConnection
from itertools import product
from urllib.parse import urlencode, urlsplit

import pytest

import resource_db
from resource_db import NotFoundError, UsageError
from resource_db.web import Site
from resource_db.web.security import MAX_UPLOAD_MEGABYTES
from tests.web.http_client import PASSWORD, HttpSession, Page, run_server

MARKUP = "<i id=\"injected\" title='x'>{{7*7}}"
ACCEPT = {"word": "slay.v", "verdict": "accept"}


def test_unknown_host_header_is_rejected(first):
    for host, status in ("localhost:1", 200), ("[::1]:1", 200), ("other.example", 400):
        assert first.raw.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("site", "shared"),
    [
        (Site(), False),
        (Site("::1"), False),
        (Site("0.0.0.0"), True),
        (Site(allowed_hosts=["https://Lex.example/"]), True),
        (Site(https=True), True),
    ],
)
def test_site_is_shared_unless_loopback_only(site, shared):
    assert site.is_shared == shared


def test_every_post_requires_csrf_token(first, second, trained):
    rules = [rule for rule in first.raw.application.url_map.iter_rules() if "POST" in rule.methods]
    other_session_token = second.get("/sign-in").get_value("csrf_token")
    rules = [rule for rule in rules if rule.endpoint != "sign_out"]  # see test_sessions.py
    assert len(rules) > 8
    for rule in rules:
        path = rule.build(dict.fromkeys(rule.arguments, "Killing"))[1]
        for token in {}, {"csrf_token": other_session_token}:
            response = first.raw.post(path, data=ACCEPT | token)
            assert (response.status_code, "has expired" in response.text) == (400, True), path
    assert trained.history() == []


def test_user_input_is_html_escaped(create_client, trained):
    client, word = create_client(trained, curator=MARKUP), f"{MARKUP}.n"
    texts = {"reason": MARKUP, "definition": MARKUP, "sentence": f"{MARKUP} *x* [{MARKUP}]Killer"}
    pages = [client.post("/review/Killing", word=word, verdict="accept", **texts)]
    pages += [client.post("/frames", name="Ours", definition=MARKUP, core="Thing")]
    pages += [client.get(path) for path in ("/", "/history", "/frame/Killing", f"/word/{word}")]
    pages += [client.get("/sentences/Killing"), client.get(f"/frame/{MARKUP}")]
    pages += [client.get("/review/Killing", word=word), client.get("/search", q=MARKUP)]
    pages += [client.get("/roles", verb=MARKUP, noun=MARKUP), client.get("/history", word=MARKUP)]
    for page in pages:
        assert page.tree.xpath("//*[@id='injected'] | //*[@title='x']") == [], page.url
        assert page.tree.xpath("//script[not(@src)] | //style | //*[@style]") == [], page.url
    assert MARKUP in pages[3].get_class_texts("log")[0]


def test_content_security_policy_allows_only_same_origin(first):
    policy = first.raw.get("/").headers["Content-Security-Policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert sources == {"'none'", "'self'"}


def test_upload_past_the_limit_is_refused(first):
    large = io.BytesIO(b"a" * (MAX_UPLOAD_MEGABYTES * 2**20 + 1)), "large.csv"
    page = first.post("/roles", file=large)
    assert (page.status, f"{MAX_UPLOAD_MEGABYTES} MB" in page.messages) == (413, True)


def test_malformed_fields_cause_no_server_error(first):
    fields = {
        "/": "limit",
        "/search": "q kind limit",
        "/review/Killing": "at length only queue word",
        "/word/kill.v": "frame limit pattern",
        "/sentences/Killing": "fe pattern limit",
        "/roles": "verb noun frame",
        "/history": "offset word frame since verdict curator",
    }
    default_fields = {"q": "kill", "verb": "kill", "noun": "wolf"}
    for path, names in fields.items():
        for name, value in product(names.split(), ["-1", "9" * 30, "[(%\\.", ".v"]):
            assert first.get(path, **default_fields | {name: value}).status < 500, (
                path,
                name,
                value,
            )


def test_database_outage_returns_503_then_recovers(
    server, postgresql_location, release, create_client
):
    with resource_db.open(postgresql_location, create=True) as db:
        db.import_framenet(release)
        client = create_client(db)
        token = client.get("/review/Killing").get_value("csrf_token")
        server.stop()
        try:
            response = client.raw.post("/review/Killing", data={"csrf_token": token, **ACCEPT})
        finally:
            server.start()
        assert (response.status_code, "Accepted" in response.text) == (503, False)
        assert client.post("/review/Killing", **ACCEPT).messages == "Accepted slay.v."


def test_curator_field_cannot_override_account(create_client, trained):
    trained.add_account("First", PASSWORD)
    client = create_client(trained)
    assert "/sign-in" in client.get("/history").url
    assert client.post("/review/Killing", **ACCEPT).status == 401
    assert client.post("/sign-in", name="first", password="a wrong one").status == 401
    page = client.post("/sign-in", name="first", password=PASSWORD, next="/history")
    assert page.url.endswith("/history")
    client.post("/review/Killing", curator="second", **ACCEPT)
    assert [decision.curator for decision in trained.history()] == ["First"]
    assert client.post("/sign-out").url.endswith("/sign-in")
    assert "/sign-in" in client.get("/").url


def test_password_change_and_account_removal_revoke_sessions(create_client, db):
    db.add_account("first", PASSWORD)
    client = create_client(db, allowed_hosts=["lex.example"])
    client.post("/sign-in", name="first", password=PASSWORD)
    db.set_password("first", PASSWORD + "!")
    assert "/sign-in" in client.get("/").url
    assert "/sign-in" not in client.post("/sign-in", name="first", password=PASSWORD + "!").url
    db.remove_account("first")
    assert "/sign-in" in client.get("/").url


def test_sign_in_rejects_external_redirect(create_client, db):
    db.add_account("first", PASSWORD)
    for next_url in "//other.example", "/\\other.example", "https://other.example":
        page = create_client(db).post("/sign-in", name="first", password=PASSWORD, next=next_url)
        assert page.url == "http://localhost/"


def test_sign_in_is_rate_limited(create_client, db):
    db.add_account("first", PASSWORD)
    db.add_account("second", PASSWORD)
    client = create_client(db)
    statuses = [client.post("/sign-in", name="first", password="wrong").status for _ in range(6)]
    assert statuses == [401] * 5 + [429]
    assert client.post("/sign-in", name="FIRST", password=PASSWORD).status == 429
    assert client.post("/sign-in", name="second", password=PASSWORD).status == 200


def test_rate_limit_uses_forwarded_address(db, location):
    db.add_account("first", PASSWORD)
    with run_server(location, "--https", "--allow-host", "lex.example") as server:

        def post_sign_in(address, password):
            """Send the headers of a local proxy, directly to the test's server."""
            headers = {"Host": "lex.example", "X-Forwarded-For": address}
            with closing(HTTPConnection(urlsplit(server.url).netloc)) as proxy:
                proxy.request("GET", "/sign-in", headers=headers)
                form = proxy.getresponse()
                cookie, _, flags = form.headers["Set-Cookie"].partition(";")
                assert "Secure" in flags and "HttpOnly" in flags
                token = Page(form.read()).get_value("csrf_token")
                fields = urlencode({"csrf_token": token, "name": "first", "password": password})
                headers |= {"Cookie": cookie, "Referer": "https://lex.example/sign-in"}
                headers["Content-Type"] = "application/x-www-form-urlencoded"
                proxy.request("POST", "/sign-in", fields, headers)
                return proxy.getresponse().status

        assert [post_sign_in("192.0.2.1", "wrong") for _ in range(6)] == [401] * 5 + [429]
        assert post_sign_in("192.0.2.2", PASSWORD) == 303


def test_invalid_account_operations_raise(empty_db):
    empty_db.add_account("first", PASSWORD)
    for name, password in ("FIRST", PASSWORD), (" ", PASSWORD), ("second", "short"):
        with pytest.raises(UsageError):
            empty_db.add_account(name, password)
    with pytest.raises(NotFoundError, match="Did you mean first"):
        empty_db.remove_account("frist")
    assert empty_db.authenticate("nobody", PASSWORD) is None


def test_account_commands(empty_db, framelex):
    assert framelex.run("account", "add", "first", input=PASSWORD + "\n").returncode == 0
    assert framelex.run("account", "password", "first", input="another password").returncode == 0
    assert empty_db.authenticate("first", "another password").name == "first"
    assert [list(row) for row in framelex.json("account", "list")] == [["name", "created_at"]]
    framelex("account", "remove", "first")
    assert empty_db.accounts() == []


def test_shared_workbench_does_not_start_without_accounts(empty_db, framelex):
    assert "account add" in framelex.error("serve", "--port", 0, "--allow-host", "lex.example")


def test_serve_reports_port_in_use_and_exits_on_sigint(empty_db, location, framelex):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in framelex.error("serve", "--port", taken.getsockname()[1])
    with run_server(location) as server:
        assert "no FrameNet yet" in HttpSession(server.url).get("/").text
    assert server.returncode == 0


def test_sigterm_checkpoints_decisions_to_database_file(sqlite_location, release):
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
    with run_server(sqlite_location) as server:
        session = HttpSession(server.url)
        page = session.get("/review/Killing")
        tokens = {name: page.get_value(name) for name in ("csrf_token", "state_token")}
        session.fetch("/review/Killing", tokens | ACCEPT)
        server.terminate()
        assert server.wait(30) == 0
    with resource_db.open(shutil.copy(sqlite_location, f"{sqlite_location}.copy")) as db:
        assert [decision.lu for decision in db.history()] == ["slay.v"]
