import doctest

import pytest

from gpcrwatch.analysis import gene_models, numbering


@pytest.mark.parametrize("package", [gene_models, numbering])
def test_the_docstring_example_holds(package):
    failed, attempted = doctest.testmod(package)
    assert attempted and not failed
