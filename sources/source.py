"""What the cycle needs of a service."""

import datetime
from typing import Protocol

from ..records.proteins import Release
from .http import Http


class Source(Protocol):
    name: str
    http: Http
    scope: str  # the query and fields, as in the releases that it gives
    refresh_after: datetime.timedelta | None  # download this often even without a signal

    def poll(self, previous: str = "") -> str:
        """Give a cheap signal that changes when a release may be out. `previous` is the last one."""
        ...

    def download(self, held: Release | None) -> Release:
        """Give the present release, verified whole, or raise SourceError. `held` is the latest stored."""
        ...
