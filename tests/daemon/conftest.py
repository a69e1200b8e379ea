import pytest

from tests.support.installation import Installation
from tests.support.releases import served
from tests.support.upstream import Upstream


@pytest.fixture
def upstream():
    with Upstream(*served()[:2]) as started:
        yield started


@pytest.fixture
def watch(tmp_path, upstream, mailbox):
    """An installation that polls the sample of 2014 and mails, with every analysis switched off."""
    return Installation(tmp_path, upstream, mailbox)
