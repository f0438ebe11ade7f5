"""Sessions, warnings and downloads in Chromium, directly and behind nginx."""

import shutil
import socket
import ssl
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPSConnection
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.conftest import skip_or_fail
from tests.web.browser import launch_chromium, wait_until_loaded
from tests.web.http_client import PASSWORD, Page, run_server, serve_in_thread
from tests.web.nginx import find_free_port, run_nginx

expect.set_options(timeout=30_000)
sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        skip_or_fail("Chromium")
    with launch_chromium() as launched_browser:
        yield launched_browser


@pytest.fixture
def context(browser):
    """A browser profile that accepts the self-signed certificate of the tests' nginx."""
    with browser.new_context(ignore_https_errors=True) as browser_context:
        yield browser_context


@pytest.fixture
def url(trained, compiled_templates):
    with serve_in_thread(trained, compiled_templates) as base_url:
        yield base_url


def open_tab(context, url):
    page = context.new_page()
    page.goto(url)
    return page


def sign_in(page, name="first"):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".curator")).to_have_text(name)


def sign_out(page):
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def accept_word(page):
    wait_until_loaded(page)
    page.keyboard.press("a")
    return page.locator("#messages")


def test_two_tabs_sign_in_and_out(trained, url, context):
    trained.add_account("first", PASSWORD)
    tabs = [open_tab(context, f"{url}review/Killing") for _ in range(2)]
    for tab in tabs:
        sign_in(tab)
    expect(accept_word(tabs[0])).to_contain_text("Accepted slay.v")
    cookies = context.cookies()
    for tab in tabs:
        sign_out(tab)
    context.add_cookies(cookies)
    assert "/sign-in" in open_tab(context, url).url


def test_open_tab_is_signed_out_when_the_last_account_is_removed(trained, url, context):
    trained.add_account("first", PASSWORD)
    page = open_tab(context, f"{url}review/Killing")
    sign_in(page)
    wait_until_loaded(page)
    trained.remove_account("first")
    expect(accept_word(page)).to_contain_text("You are signed out")
    page.reload()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert trained.history() == []


@sqlite_only
def test_download_shows_its_warning_and_buttons_fit_a_phone(trained, url, context):
    trained.accept("Killing", "slay.v", curator="first")
    trained.reject("Killing", "slay.v", curator="second")
    page = open_tab(context, f"{url}history/downloads")
    page.set_viewport_size({"width": 390, "height": 800})
    card = page.locator(".card").first.bounding_box()
    buttons = [button.bounding_box() for button in page.locator(".exports button").all()]
    assert card["x"] + card["width"] <= 390
    assert max(box["x"] + box["width"] for box in buttons) <= card["x"] + card["width"]
    with page.expect_download():
        page.get_by_label("Expanded FrameNet as zip").click()
    expect(page.locator("#messages .warning").last).to_contain_text("held out")


def test_session_behind_nginx_survives_a_restart(trained, location, context, tmp_path):
    trained.add_account("first", PASSWORD)
    proxy_port = find_free_port()
    public_url = f"https://127.0.0.1:{proxy_port}/"
    options = ["--https", "--allow-host", f"127.0.0.1:{proxy_port}"]
    with ExitStack() as proxy_stack:
        with run_server(location, *options) as server:
            proxy_stack.enter_context(run_nginx(tmp_path, port=proxy_port, upstream_url=server.url))
            assert f"The workbench is at {public_url}" in server.log()
            page = open_tab(context, server.url)
            page.get_by_role("link", name=public_url).click()
            sign_in(page)
            page.goto(f"{public_url}review/Killing")
            wait_until_loaded(page)
        assert all(cookie["secure"] and cookie["httpOnly"] for cookie in context.cookies())
        with run_server(location, *options, "--port", str(urlsplit(server.url).port)):
            expect(accept_word(page)).to_contain_text("Accepted slay.v")
            sign_out(page)
    assert [(decision.lu, decision.curator) for decision in trained.history()] == [
        ("slay.v", "first")
    ]


def post_sign_in(*, port, certificate_path, source_address, password):
    """Submit the sign-in form through nginx from `source_address`, and return the status."""
    connection = HTTPSConnection(
        "127.0.0.1",
        port,
        context=ssl.create_default_context(cafile=certificate_path),
        source_address=(source_address, 0),
    )
    with closing(connection):
        connection.request("GET", "/sign-in")
        response = connection.getresponse()
        token = Page(response.read()).get_value("csrf_token")
        headers = {
            "Cookie": response.headers["Set-Cookie"].partition(";")[0],
            "Content-Type": "application/x-www-form-urlencoded",
            "Referer": f"https://127.0.0.1:{port}/sign-in",
        }
        body = urlencode({"csrf_token": token, "name": "first", "password": password})
        connection.request("POST", "/sign-in", body, headers)
        return connection.getresponse().status


@sqlite_only
def test_rate_limit_behind_nginx_on_ipv6_is_per_client(empty_db, location, tmp_path):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("needs the loopback addresses ::1 and 127.0.0.2")
    empty_db.add_account("first", PASSWORD)
    port = find_free_port()
    with (
        run_server(location, "--https", "--host", "::1") as server,
        run_nginx(tmp_path, port=port, upstream_url=server.url) as certificate_path,
    ):
        attempt = partial(post_sign_in, port=port, certificate_path=certificate_path)
        statuses = [attempt(source_address="127.0.0.1", password="typo") for _ in range(6)]
        assert statuses == [401] * 5 + [429]
        assert attempt(source_address="127.0.0.2", password=PASSWORD) == 303
