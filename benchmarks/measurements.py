"""Write docs/measurements.md: `python -m benchmarks.measurements [SECTION ...]`.

Each section is what one benchmark prints. Those that are not named stay as they are.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/measurements.md"
SECTIONS = {
    "verdict.error_rates": "Error rates",
    "verdict.summaries": "Summaries",
    "verdict.diagnosis": "Diagnosis and hard cases",
    "course": "The course",
    "verdict.stalls": "Stalls in gaussian-abc",
    "speed.run": "Speed",
    "verdict.speed": "One verdict",
    "live_check": "The live check",
    "intake": "Reading a class",
    "gradescope": "Memory on Gradescope",
}
OPENING = """\
# Measurements

`uv run python -m benchmarks.measurements` writes this page, so do not edit it. Give it the names
of sections, such as `speed.run`, to measure only those. It needs an otherwise idle Linux machine
with uv, R and IRkernel, and root for the section on Gradescope.
"""


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = " ".join(model[1].split()) if model else platform.machine()
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {processor}, {system}, Python {platform.python_version()}"


def measured(name):
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    body = subprocess.check_output(command, cwd=PAGE.parents[1], encoding="utf-8").strip()
    return f"\n\n{body}\n\n*From `python -m benchmarks.{name}`, on {machine()}.*\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    names = parser.parse_args().names or SECTIONS
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"There is no section {unknown.pop()}. Use: {', '.join(SECTIONS)}.")
    _, *parts = re.split(r"\n## (.*)", PAGE.read_text(encoding="utf-8") if PAGE.exists() else "")
    bodies = dict(zip(parts[::2], parts[1::2], strict=True))
    for name in names:
        print(name, file=sys.stderr)
        bodies[SECTIONS[name]] = measured(name)
        sections = (
            f"\n## {title}{bodies[title]}" for title in SECTIONS.values() if title in bodies
        )
        PAGE.write_text(OPENING + "".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
