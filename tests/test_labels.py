import pytest

from gpcrwatch.records.labels import plain


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("&beta;<sub>2</sub>-adrenoceptor", "β2-adrenoceptor"),
        (" <I>GPR1</I>\xa0", "GPR1"),
        ("pH<5 sensor", "pH<5 sensor"),
        ("Re\u0301cepteur", "Récepteur"),
    ],
)
def test_spellings_of_one_name_are_one_name(spelling, name):
    assert plain(spelling) == name
