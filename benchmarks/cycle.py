"""The cycle step by step, and every command, through the installed program at several sizes."""

import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import print_table, run
from benchmarks.papers import class_c
from benchmarks.releases import grown, real, shifted
from gpcrwatch.sources.files import write_tsv
from gpcrwatch.sources.sample import sample_releases
from gpcrwatch.steps import STEPS
from tests.support.installation import Installation
from tests.support.upstream import Upstream

TODAY = 70_000, 60_000
STAGES = {"Downloading": "download and store", "Comparing": "diff"}
STAGES |= {f"Running {step}": step for step in STEPS} | {"Writing": "report"}


def timed_cycle(watch):
    """Seconds for each stage, by the times at which the log names them; the total; and the peak memory."""
    peak = watch.folder / "peak"
    seconds, stage, since = Counter(), "download and store", time.perf_counter()
    command = ["time", "--format=%M", f"--output={peak}", *watch.command("run")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as cycle:
        log = []
        for line in cycle.stdout:
            log.append(line)
            seconds[stage] += -since + (since := time.perf_counter())
            stage = next((name for start, name in STAGES.items() if line.startswith(start)), stage)
    assert cycle.returncode == 0, "".join(log)
    cells = [f"{seconds[name]:.0f}" for name in STAGES.values()]
    return [*cells, f"{seconds.total():.0f}", f"{int(peak.read_text()) / 2**20:.1f}"]


def timed_commands(watch, gpcrdb, uniprot):
    """With ten releases in the database."""
    subtypes = replace(gpcrdb, proteins=tuple(class_c(gpcrdb.proteins)))
    inputs = {"gpcrdb": gpcrdb, "uniprot": uniprot, "older": shifted(gpcrdb, -4), "class_c": subtypes}
    files = {name: watch.folder / f"{name}.tsv" for name in inputs}
    for name, release in inputs.items():
        with files[name].open("w", encoding="utf-8", newline="") as out:
            write_tsv(release, out)
    for release, months in [(uniprot, -3), (uniprot, -2), (uniprot, -1), (gpcrdb, -2), (gpcrdb, -1)]:
        watch.add(shifted(release, months))
    commands = {
        "import": [
            files["older"],
            "--source",
            "gpcrdb",
            "--label",
            "older",
            "--date",
            shifted(gpcrdb, -4).date,
        ],
        "--help": [],
        "status": [],
        "releases": [],
        "history": ["adrb2_human"],
        "suspects": [],
        "review": [watch.json("suspects")[0]["finding"], "dismiss"],
        "diff": ["gpcrdb"],
        "export": ["gpcrdb"],
        "report": ["gpcrdb"],
        "backup": [watch.folder / "backup.db"],
        "audit": [files["gpcrdb"]],
        "screen": [files["uniprot"]],
        "features": [files["gpcrdb"], "--descriptor", "svmprot188"],
        "evaluate": [files["class_c"]],
        "motifs": [files["gpcrdb"]],
    }
    times = {
        f"`{name}`": f"{run(*watch.command(name, *rest)).seconds:.2f}" for name, rest in commands.items()
    }
    watch("run")
    return times | {"`run`, nothing new": f"{run(*watch.command('run')).seconds:.2f}"}


def measure(sizes, *, commands):
    """Without `commands`, only the first cycle."""
    cycles, times = {}, {}
    for name, releases in sizes:
        with tempfile.TemporaryDirectory() as folder, Upstream(*releases) as upstream:
            watch = Installation(Path(folder), upstream, analysis={"steps": list(STEPS)})
            cycles[f"{name}, first"] = timed_cycle(watch)
            if commands:
                upstream.serve(*(shifted(release, 1) for release in releases))
                cycles[f"{name}, next"] = timed_cycle(watch)
                times[name] = timed_commands(watch, *releases)
    names = [*STAGES.values(), "**all**", "peak memory (GB)"]
    print_table("The cycle (s)", ["Stage", *cycles], zip(names, *cycles.values(), strict=True))
    if commands:
        rows = [[command, *(each[command] for each in times.values())] for command in times[name]]
        print_table("Commands (s)", ["Command", *times], rows)


def small(data):
    measure([("Sample", sample_releases()[-1]), ("Full", real(data))], commands=True)


def today(data):
    measure([("Today's", list(map(grown, real(data), TODAY)))], commands=True)


def tenfold(data):
    measure(
        [("Tenfold", [grown(release, 10 * len(release.proteins)) for release in real(data)])], commands=False
    )


def main(data: Path) -> None:
    small(data)
    today(data)
    tenfold(data)
