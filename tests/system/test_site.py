"""The browser client's files, as the gateway serves them."""

import httpx
import pytest


@pytest.fixture
def http(hall):
    with httpx.Client(base_url=hall.url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(
    ("path", "kind"),
    [("/", "text/html"), ("/static/client/client.js", "text/javascript"), ("/static/styles/base.css", "text/css")],
)
def test_a_file_has_its_type_and_is_not_sent_again_until_it_changes(http, path, kind):
    first = http.get(path)
    assert first.headers["content-type"] == f"{kind}; charset=utf-8"
    assert "default-src 'none'" in first.headers["content-security-policy"]
    assert http.get(path, headers={"If-None-Match": f"W/{first.headers['etag']}"}).status_code == 304
    assert http.get(path, headers={"If-None-Match": '"older"'}).content == first.content


@pytest.mark.parametrize(
    "path", ["/static/", "/static/client", "/static/%2e%2e/__init__.py", "/static/%00", "/v1/games/"]
)
def test_nothing_else_is_served_or_redirected(http, path):
    answer = http.get(path)
    assert (answer.status_code, answer.json()["code"]) == (404, "not_found")
