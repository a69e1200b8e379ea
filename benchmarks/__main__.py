"""python -m benchmarks DATA [PART ...], with parts such as `audit` or `screen.speed`."""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path

PARTS = (
    "diff",
    "history",
    "audit",
    "numbering",
    "gene_models",
    "screen",
    "naming",
    "papers",
    "service",
    "cycle",
)

if len(sys.argv) < 2 or not Path(sys.argv[1]).is_dir():
    sys.exit(f"Usage: python -m benchmarks DATA_FOLDER [{' | '.join(PARTS)}]...")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[2:] or PARTS:
    part, _, function = name.partition(".")
    getattr(import_module(f"benchmarks.{part}"), function or "main")(Path(sys.argv[1]).resolve())
