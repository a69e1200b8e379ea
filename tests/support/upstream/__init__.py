"""GPCRdb and UniProt on one loopback server, as their documentation and source code describe them.

    with Upstream(gpcrdb_release, uniprot_release) as upstream:
        upstream.url                          # the url of both sources
        upstream.serve(newer_release)         # swap, by release.source
        upstream.retire(Lookup("P62988", "deleted"))
        upstream.fail("/proteins/002_", faults.status(500))
        upstream.serve_stale_tree(older_release)
        upstream.limit_rate(140, seconds=60)
        upstream.old_form = True              # GPCRdb's proteins with a slug for `family`
        upstream.heal()
        upstream.requests                     # paths with their queries, oldest first

GPCRdb's note bears the release's date. UniProt's header bears its label if that looks like 2026_03, else
the year and month of its date. Any query but one by accession finds the whole release. `/ping/...` is 200.
"""

from . import faults
from .replies import Reply
from .server import Upstream

__all__ = ["Reply", "Upstream", "faults"]
