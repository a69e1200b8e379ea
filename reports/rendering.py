"""The templates, and the words that all of them may use."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ..common import english
from ..records.kinds import KINDS
from ..records.labels import show
from ..records.proteins import source_title
from . import charts, titles
from .overview import subject_name
from .search import query

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def _asset(*names: str) -> Markup:
    return Markup("\n".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names))


def _fingerprint(script: str) -> str:
    """What a content security policy needs in order to allow this one script and no other."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        asset=_asset,
        charts=charts,
        query=query,
        CHANGES=titles.CHANGES,
        DESCRIPTORS=titles.DESCRIPTORS,
        OUTCOMES=titles.OUTCOMES,
        STATUSES=titles.STATUSES,
        KINDS=KINDS,
    )
    environment.filters.update(
        clip=english.clip,
        counted=english.counted,
        fingerprint=_fingerprint,
        first_clause=titles.first_clause,
        moment=english.moment,
        named=titles.title,
        number=titles.number,
        show=show,
        signed=titles.signed,
        source_title=source_title,
        subject_name=subject_name,
    )
    return environment
