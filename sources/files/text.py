"""From a file, plain or gzipped and in any usual encoding, to its lines."""

import codecs
import gzip
import io
import math
import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import TypeAlias

from charset_normalizer import from_bytes

from ...common.errors import InputError

Lines: TypeAlias = Iterator[tuple[int, str]]  # each with its number and its line end

MAX_FILE_BYTES = 4 << 30  # after decompression
MAX_EXPANSION = 200  # gzip shrinks protein files 2 to 20 times
MAX_LINE_LENGTH = 2_000_000
_HEAD_LINES = 100
_SMALL_FILE_BYTES = 16 << 20
_BLOCK_BYTES = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def refusal(path: Path, line: int, cause: object) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def read_text(path: Path) -> str:
    """Give a whole file, without a byte-order mark and with Unix line ends."""
    return unix_line_ends("".join(_line_blocks(path)))


def read_blocks(path: Path) -> tuple[list[tuple[int, str]], Iterator[str]]:
    """Give the first lines, to tell the format by, and the whole file in blocks of whole lines."""
    blocks = _line_blocks(path)
    first = list(islice(blocks, 2))
    head = list(islice(dropwhile(lambda pair: pair[1].isspace(), lines_of(first)), _HEAD_LINES))
    if not head:
        raise InputError(f"{path} is empty.")
    return head, chain(first, blocks)


def lines_of(blocks: Iterable[str]) -> Lines:
    return enumerate(chain.from_iterable(io.StringIO(block, newline="") for block in blocks), 1)


def unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _line_blocks(path: Path) -> Iterator[str]:
    rest = ""
    for text in _text_blocks(path):
        text = rest + text
        end = (text.rfind("\n") + 1) or (text.rfind("\r", 0, -1) + 1)
        block, rest = text[:end], text[end:]
        if len(rest) > MAX_LINE_LENGTH:
            raise InputError(f"{path} has a line that is over the limit of {MAX_LINE_LENGTH:,} characters.")
        if block:
            yield block
    if rest:
        yield rest


def _text_blocks(path: Path) -> Iterator[str]:
    unreadable = InputError(
        f"{path} is not text in one known encoding. Save it as UTF-8 text; a workbook, as CSV."
    )
    decoder = None
    for block in _byte_blocks(path):
        # ASCII says nothing of the encoding, and the first Greek letter may be far down.
        if not decoder and not block.isascii():
            decoder = codecs.getincrementaldecoder(_encoding(block))()
        try:
            text = decoder.decode(block) if decoder else block.decode()
        except UnicodeError:
            raise unreadable from None
        if "\0" in text:
            raise unreadable
        yield text.replace("\ufeff", "")  # files joined by `cat` have a byte-order mark each


def _encoding(block: bytes) -> str:
    """Sequences read like no language, so our order ranks the encodings that fit, and not their prose."""
    fitting = from_bytes(block, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return min((match.encoding for match in fitting), key=_ENCODINGS.index, default=_ENCODINGS[0])


def _byte_blocks(path: Path) -> Iterator[bytes]:
    too_large = InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 30} GiB. Split it.")
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise too_large
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            size = 0
            while block := stream.read(_BLOCK_BYTES):
                while block[-1] > 127 and len(block) < 2 * _BLOCK_BYTES and (more := stream.read(4096)):
                    block += more  # half a character at the end would hide that it is UTF-8
                size += len(block)
                if size > MAX_FILE_BYTES:
                    raise too_large
                if size > _SMALL_FILE_BYTES and file.seekable() and size > MAX_EXPANSION * file.tell():
                    raise InputError(f"{path} unpacks to over the limit of {MAX_EXPANSION} times its size.")
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is a damaged or incomplete gzip file: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
