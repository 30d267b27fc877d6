"""CPU time and memory of reading a class whose notebooks hold large stored outputs.

python -m benchmarks.intake [NOTEBOOKS]
"""

import base64
import json
import random
import shutil
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from benchmarks.tables import prose, show
from grader.assignment.folder import load
from grader.assignment.notebooks import solved
from grader.notebook.writing import to_ipynb
from grader.submissions import find

FIGURES, FIGURE_BYTES = 5, 45_000
LAYOUTS = {
    "loose": "sample-{0}.ipynb",
    "folders": "sample-{0}/exponential.ipynb",
    "Moodle zip": "Sample Student_{0}_assignsubmission_file/exponential.ipynb",
}


def main(count: int) -> None:
    assignment = load("exponential")
    document = json.loads(to_ipynb(solved(assignment, "python", "en")))
    for cell in document["cells"][-FIGURES:]:
        image = base64.b64encode(random.Random(1).randbytes(FIGURE_BYTES)).decode()
        cell["outputs"] = [{"output_type": "display_data", "data": {"image/png": image}}]
    content = json.dumps(document, indent=1, ensure_ascii=False).encode()
    rows = []
    for layout, pattern in LAYOUTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            path = folder = Path(scratch, "class")
            for number in range(count):
                file = folder / pattern.format(number)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            if "zip" in layout:
                path = Path(shutil.make_archive(str(folder), "zip", folder))
            seconds = _read(path, list(assignment.questions), count)
            tracemalloc.start()
            _read(path, list(assignment.questions), count)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        rows.append([layout, f"{1000 * seconds / count:.1f}", f"{peak / count / 1000:.0f}"])
    prose(f"The cost of each of {count:,} notebooks of {len(content) // 1000} kB.")
    show(["Layout", "CPU (ms)", "Memory (kB)"], rows)


def _read(path: Path, answers: list[str], count: int) -> float:
    started = time.process_time()
    intake = find(
        [path], path.with_name("unpacked"), assignment="exponential", answer_names=answers
    )
    assert sum(bool(submission.notebook) for submission in intake.submissions) == count
    return time.process_time() - started


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4000)
