"""From a file, plain or gzipped and in any usual encoding, to its lines."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from charset_normalizer import from_bytes

from ...records.errors import InputError

Lines: TypeAlias = Iterator[tuple[int, str]]  # each with its number and its line end

MAX_FILE_BYTES = 4 << 30  # after decompression
MAX_EXPANSION = 200  # gzip shrinks protein files 2 to 20 times
MAX_LINE_LENGTH = 2_000_000
_SMALL_FILE_BYTES = 16 << 20
_BLOCK_BYTES = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NOT_ASCII = bytes(range(128, 256))


def refusal(path: Path, line: int, cause: object) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def read_text(path: Path) -> str:
    """Give a whole file, without a byte-order mark and with "\\n" for every line end."""
    return "".join(line for _, line in read_lines(path)).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> Lines:
    return enumerate(chain.from_iterable(_line_blocks(path)), 1)


def _line_blocks(path: Path) -> Iterator[list[str]]:
    count, rest = 0, ""
    for text in _text_blocks(path):
        lines = io.StringIO(rest + text, newline="").readlines()
        rest = lines.pop() if lines else ""  # it may go on in the next block
        count += len(lines)
        yield lines
        if len(rest) > MAX_LINE_LENGTH:
            raise refusal(path, count + 1, f"the line is over the limit of {MAX_LINE_LENGTH:,} characters")
    if rest:
        yield [rest]


def _text_blocks(path: Path) -> Iterator[str]:
    unreadable = InputError(
        f"{path} is not text in one known encoding. Save it as UTF-8 text; a workbook, as CSV."
    )
    decoder = None
    for block in _byte_blocks(path):
        # ASCII says nothing of the encoding, and the first Greek letter may be far down.
        if not decoder and (not block.isascii() or b"\0" in block):
            sample = block if len(block) < _BLOCK_BYTES else block.rstrip(_NOT_ASCII)  # no half character
            match = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
            if match is None:
                raise unreadable
            decoder = codecs.getincrementaldecoder(match.encoding)()
        try:
            text = decoder.decode(block) if decoder else block.decode()
        except UnicodeError:
            raise unreadable from None
        if "\0" in text:
            raise unreadable
        yield text.replace("\ufeff", "")  # files joined by `cat` have a byte-order mark each


def _byte_blocks(path: Path) -> Iterator[bytes]:
    too_large = InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 30} GiB. Split it.")
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise too_large
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            size = 0
            while block := stream.read(_BLOCK_BYTES):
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
