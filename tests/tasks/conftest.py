import pytest

from tests.support.curation import FIRST, Curation, finding, label_of


@pytest.fixture
def curation(database):
    """The first release, in which drd2_mouse looks like a D1 receptor."""
    started = Curation(database)
    started.arrive(FIRST, finding(FIRST, "drd2_mouse", label_of("drd1_human")))
    return started
