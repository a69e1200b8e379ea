"""Each fault turns the reply that the server would have sent into a broken one."""

import itertools
import time

from .replies import Reply, as_html, as_json

STREAMING_ERROR = b"\n\nError encountered when streaming data. Please try again later.\n"


def status(code, retry_after=None):
    reply = as_html(f"Error {code}", code)
    return lambda _: reply if retry_after is None else header("Retry-After", retry_after)(reply)


def bad_request(message):
    return lambda _: as_json({"url": "/uniprotkb/search", "messages": [message]}, 400)


def header(name, value):
    """Set a header, or with None remove it."""

    def fault(reply):
        headers = reply.headers | {name: value}
        return reply._replace(headers={key: str(text) for key, text in headers.items() if text is not None})

    return fault


def body(edit):
    """Send other bytes, or what a function makes of the right ones."""
    return lambda reply: reply._replace(body=edit(reply.body) if callable(edit) else edit)


def web_page(_):
    return as_html("We are down for maintenance.")


empty_list = body(b"[]")
cut_short = body(lambda data: data[: len(data) // 2])  # inside HTTP that looks sound
streaming_error = body(lambda data: data + STREAMING_ERROR)
streaming_error_without_rows = body(lambda data: data.partition(b"\n")[0] + STREAMING_ERROR)
lost_row = body(lambda data: b"".join(data.splitlines(keepends=True)[:-1]))


def dropped_connection(reply):
    head = f"HTTP/1.1 200 OK\r\nContent-Length: {len(reply.body)}\r\n\r\n"
    return Reply(0, {}, [head.encode(), reply.body[: len(reply.body) // 2]])


def _forever(chunk, pause):
    """The server stops sending when the client leaves, or when it is closed."""
    while True:
        yield chunk
        time.sleep(pause)


def silence(_):
    return Reply(0, {}, _forever(b"", 0.05))


def stall(reply):
    return reply._replace(body=itertools.chain([reply.body[:10]], _forever(b"", 0.05)))


def drip(reply):
    return reply._replace(body=_forever(b" ", 0.01))


def dripping_headers(_):
    return Reply(0, {}, itertools.chain([b"HTTP/1.1 200 OK\r\nX-Slow: "], _forever(b"x", 0.01)))


def endless(reply):
    return reply._replace(body=_forever(b" " * (1 << 20), 0))
