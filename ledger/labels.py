"""From the label that a curator types to the whole path that she means."""

from collections.abc import Collection

from ..common.english import nearest
from ..common.errors import InputError
from ..records.labels import LabelPath, plain, show, within
from ..records.selection import folded


def find_label(
    text: str, paths: Collection[LabelPath], seen: Collection[LabelPath], new_beside: LabelPath | None = None
) -> LabelPath:
    """A name at any level, or the end of a path, in any letter case.

    Of several, one that she has `seen` on the finding wins. With `new_beside`, an unknown name is a new
    label: under the family that she gives, or else beside that label.
    """
    parent, _, name = plain(text).replace(" › ", " > ").rpartition(" > ")
    if not name:
        raise InputError(f"{text!r} is no label")
    found = [path for path in seen if names_it(text, path)] or sorted(p for p in paths if names_it(text, p))
    # An only child may bear its parent's name.
    if found and all(within(found[-1], path) for path in found):
        return found[-1]
    if found:
        raise InputError(
            "\n  ".join([f"{text!r} names {len(found)} labels; give one's path:", *map(show, found)])
        )
    if new_beside is not None:
        return (*(find_label(parent, paths, (), ()) if parent else new_beside[:-1]), name)
    hint = nearest(name, (path[-1] for path in paths))
    raise InputError(f"The release has no label {text!r}.{hint} For one that should be made, add --new-label")


def names_it(text: str, path: LabelPath) -> bool:
    return f" > {folded(show(path))}".endswith(f" > {folded(text)}")
