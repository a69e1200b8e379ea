import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from gpcrwatch.records.proteins import GPCRDB

from . import faults
from .gpcrdb import GpcrdbSite
from .replies import Reply, as_html, as_json
from .uniprot import UniprotSite


@dataclass
class Rule:
    pattern: str
    fault: Callable[[Reply], Reply]
    skip: int
    times: float


class Upstream:
    def __init__(self, *releases):
        self.requests = []
        self.last_headers = {}
        self.old_form = False  # GPCRdb's proteins as before 2026
        self.limited = []  # the requests that got a 429
        self._limit, self._recent = None, deque()
        self.closed = threading.Event()
        self._gpcrdb = self._uniprot = self._stale_tree = None
        self._receptors, self._lookups, self._rules = {}, {}, []
        self.serve(*releases)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.upstream = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(self, *releases):
        for release in releases:
            if release.source == GPCRDB:
                self._gpcrdb = GpcrdbSite(release)
                self._receptors = {p.accession: p._replace(key=p.accession) for p in release.proteins}
            else:
                self._uniprot = UniprotSite(release, self._lookups)

    def retire(self, *lookups):
        """Make look-ups find these merged, demerged, deleted or unknown. Other served proteins are active."""
        self._lookups.update({lookup.accession: lookup for lookup in lookups})

    def serve_stale_tree(self, release):
        self._stale_tree = GpcrdbSite(release).tree

    def fail(self, pattern, fault, times=math.inf, skip=0):
        """Break the replies to requests that contain `pattern`, after letting `skip` of them pass.

        Some patterns: "releasenotes", "/proteins/001_", "size=500" (every page), "cursor=" (all but the
        first), "/accessions", "" (everything). A pattern that ends in "$" matches a request's end.
        """
        self._rules.append(Rule(pattern, fault, skip, times))

    def add_note(self, day):
        self._gpcrdb.notes.insert(0, day)

    def limit_rate(self, requests, seconds):
        """Have UniProt take so many requests in any stretch of so many seconds."""
        self._limit = requests, seconds

    def heal(self):
        self._rules, self._stale_tree, self._limit = [], None, None

    def reply(self, target, headers):
        self.requests.append(target)
        self.last_headers = headers
        if self._limit and target.startswith("/uniprotkb/"):
            (most, seconds), now = self._limit, time.monotonic()
            while self._recent and self._recent[0] <= now - seconds:
                self._recent.popleft()
            if len(self._recent) >= most:
                self.limited.append(target)
                return faults.status(429, seconds)(None)
            self._recent.append(now)
        reply = self._sound_reply(target, headers["Host"])
        for rule in self._rules:
            if rule.pattern in target + "$":
                rule.skip -= 1
                if -rule.times <= rule.skip < 0:
                    reply = rule.fault(reply)
        return reply

    def _sound_reply(self, target, host):
        _, _, path, query, _ = urlsplit(target)
        if path.startswith("/ping/"):
            return as_html("OK")
        if path == "/services/proteinfamily/" and self._stale_tree:
            return as_json(self._stale_tree)
        if path.startswith("/uniprotkb/") and self._uniprot:
            return self._uniprot.answer(path, dict(parse_qsl(query)), host, self._receptors)
        return self._gpcrdb.answer(path, self.old_form) if self._gpcrdb else as_html("Page not found", 404)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        upstream = self.server.upstream
        if upstream.closed.is_set():  # a kept-alive connection outlives the listening socket
            self.close_connection = True
            return
        status, headers, body = upstream.reply(self.path, self.headers)
        whole = isinstance(body, bytes)
        if status:
            self.send_response(status)
            framing = {"Content-Length": len(body)} if whole else {"Transfer-Encoding": "chunked"}
            for name, value in (headers | framing).items():
                self.send_header(name, value)
            self.end_headers()
        if whole:
            self.wfile.write(body)
            return
        self.close_connection = True
        for chunk in body:
            if upstream.closed.is_set():
                return
            if chunk:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk) if status else chunk)
        if status:
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass
