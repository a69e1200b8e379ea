import json
from collections.abc import Iterable
from typing import NamedTuple


class Reply(NamedTuple):
    status: int  # 0 sends the body as it is, without a status line or headers
    headers: dict
    body: bytes | Iterable[bytes]  # an iterable is sent in chunks


def as_json(value, status=200):
    return Reply(status, {"Content-Type": "application/json"}, json.dumps(value).encode())


def as_html(text, status=200):
    page = f"<!DOCTYPE html>\n<html><body>{text}</body></html>"
    return Reply(status, {"Content-Type": "text/html; charset=utf-8"}, page.encode())
