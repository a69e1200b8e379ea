import json

import pytest

from gpcrwatch.daemon.commands.output import Format, print_rows

HOSTILE = {"name": "=cmd|' /C calc'!A0\x1b[2J\nnext\tcell"}


def test_text_stays_text_in_every_format(capsys):
    printed = {}
    for style in Format:
        print_rows([HOSTILE], style, ["name"])
        printed[style] = capsys.readouterr().out
    assert json.loads(printed["json"]) == [HOSTILE]
    assert printed["tsv"].startswith("name\n\"'=cmd")
    assert [line.isprintable() for line in printed["table"].splitlines()] == [True, True]


@pytest.mark.parametrize(("style", "expected"), [("json", "[]\n"), ("tsv", "a\tb\n"), ("table", "a  b\n")])
def test_no_rows_are_still_a_table(capsys, style, expected):
    print_rows([], Format(style), ["a", "b"])
    assert capsys.readouterr().out == expected
