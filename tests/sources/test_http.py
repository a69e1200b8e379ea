import gzip
import logging
import traceback

import pytest

from gpcrwatch.common.errors import SourceError
from gpcrwatch.sources import http as http_module
from gpcrwatch.sources.http import Http
from tests.support.upstream import Reply, Upstream, faults


def get(http, upstream):
    return http.get(f"{upstream.url}/ping/a", lambda answer: answer.body)


def redirect(location):
    return lambda _: Reply(302, {"Location": location}, b"")


@pytest.mark.parametrize("fault", [faults.status(500), faults.status(503), faults.dropped_connection])
def test_a_passing_fault_is_retried_and_a_lasting_one_ends(http, upstream, fault):
    upstream.fail("", fault, times=5)
    with pytest.raises(SourceError, match=r"/ping/a: (HTTP \d+|the response broke off).* \(3 attempts\)"):
        get(http, upstream)
    assert b"OK" in get(http, upstream)
    assert len(upstream.requests) == 6


@pytest.mark.parametrize(
    ("retry_after", "expected"),
    [
        (None, [2, 4, 8]),
        ("soon", [2, 4, 8]),
        (5, [5, 5, 8]),
        (600, [600] * 3),
    ],
)
def test_waits_double_and_follow_retry_after(upstream, waits, retry_after, expected):
    upstream.fail("", faults.status(429, retry_after), times=3)
    get(Http("", 30, retries=3, backoff_seconds=2), upstream)
    assert waits == expected


def test_after_a_429_every_request_waits_and_each_further_one_doubles_that(http, upstream, waits):
    get(http, upstream)
    for _ in range(2):
        upstream.fail("", faults.status(429, 60), times=1)
        get(http, upstream)
        get(http, upstream)
    assert waits == [60, 1, 1, 60, 2]


@pytest.mark.parametrize(
    ("retry_after", "sent"), [(None, 3), (86400, 1), ("Fri, 01 Jan 2100 00:00:00 GMT", 1)]
)
def test_a_rate_limit_that_outlasts_us_ends_all_requests(http, upstream, waits, retry_after, sent):
    upstream.fail("", faults.status(429, retry_after), times=sent)
    for _ in range(2):
        with pytest.raises(SourceError, match=r"HTTP 429.*left to the next cycle"):
            get(http, upstream)
    assert len(upstream.requests) == sent


def test_a_400_is_shown_as_one_line_and_not_retried(http, upstream):
    upstream.fail("", faults.bad_request("'kewyord' is not\na field"))
    with pytest.raises(SourceError, match="HTTP 400: 'kewyord' is not a field"):
        get(http, upstream)
    assert len(upstream.requests) == 1


@pytest.mark.parametrize("fault", [faults.silence, faults.stall, faults.drip, faults.dripping_headers])
def test_a_response_that_never_ends_times_out(upstream, fault):
    upstream.fail("", fault)
    with pytest.raises(SourceError, match="timed out"):
        get(Http("", timeout_seconds=0.1, retries=0, backoff_seconds=0), upstream)


@pytest.mark.parametrize(
    "fault",
    [
        faults.endless,
        lambda _: faults.endless(Reply(302, {"Location": "/ping/b"}, b"")),
        lambda _: Reply(200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(3 << 20))),
    ],
)
def test_a_response_over_the_limit_is_refused(http, upstream, monkeypatch, fault):
    monkeypatch.setattr(http_module, "MAX_RESPONSE_BYTES", 2 << 20)
    upstream.fail("", fault)
    with pytest.raises(SourceError, match="too large"):
        get(http, upstream)
    assert len(upstream.requests) == 1


def test_gzip_is_unpacked(http, upstream):
    data = b"".join(b"%d\n" % number for number in range(100_000))
    upstream.fail("", lambda _: Reply(200, {"Content-Encoding": "gzip"}, [gzip.compress(data)]))
    assert get(http, upstream) == data


def test_redirects_are_followed_only_on_the_same_server(http, upstream):
    upstream.fail("/ping/a", redirect("/ping/b"))
    assert b"OK" in get(http, upstream)
    upstream.fail("/ping/b", redirect("/ping/a"))
    with pytest.raises(SourceError, match="loop"):
        get(http, upstream)
    with Upstream() as other:
        upstream.fail("", redirect(f"{other.url}/ping/c"))
        with pytest.raises(SourceError, match="redirects to"):
            get(http, upstream)
    assert other.requests == []


def test_the_user_agent_has_the_contact_and_passes_for_no_browser(upstream):
    get(Http("Edgar@example.org\r\nX: é", 30, 0, 0), upstream)
    agent = upstream.last_headers["User-Agent"]
    assert agent.startswith("gpcrwatch/")
    assert agent.endswith("(edgar@example.org%0D%0Ax:%20%C3%A9)")


@pytest.mark.parametrize("fault", [faults.status(500), faults.dropped_connection])
def test_a_heartbeat_keeps_its_url_secret(http, upstream, caplog, fault):
    caplog.set_level(logging.DEBUG)
    url = f"{upstream.url}/ping/s3cret"
    http.ping(url)
    upstream.fail("", fault)
    with pytest.raises(SourceError, match="heartbeat") as caught:
        http.ping(url)
    assert upstream.requests == ["/ping/s3cret"] * 2
    assert "s3cret" not in caplog.text + "".join(traceback.format_exception(caught.value))
