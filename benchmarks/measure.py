"""What every benchmark needs: timing whole processes, making larger data, printing a table."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np

from gpcrwatch.analysis.residues import AMINO_ACIDS

GPCRWATCH = [sys.executable, "-m", "gpcrwatch"]
_LETTERS = np.frombuffer(AMINO_ACIDS.encode(), dtype=np.uint8)


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str


def run(*command, cwd=None):
    """Run a program to its end. GNU time measures memory, since a forked child inherits our own peak."""
    reading, writing = os.pipe()
    timed = ["time", "--format=%M", f"--output=/dev/fd/{writing}", *map(str, command)]
    start = time.perf_counter()
    done = subprocess.run(timed, cwd=cwd, capture_output=True, text=True, pass_fds=[writing])
    seconds = time.perf_counter() - start
    os.close(writing)
    with os.fdopen(reading) as peak:
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        return Usage(seconds, int(peak.read()) / 1024, done.stdout)


def mutate(sequence, rate, rng):
    """Draw a share of the residues anew."""
    letters = np.frombuffer(sequence.encode(), dtype=np.uint8).copy()
    hit = rng.random(len(letters)) < rate
    letters[hit] = rng.choice(_LETTERS, hit.sum())
    return letters.tobytes().decode()


def print_table(title, header, rows):
    """Print Markdown, ready for docs/benchmarks.md."""
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
