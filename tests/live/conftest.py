import json
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from grader.assignment.folder import load
from grader.notebook.writing import to_ipynb
from tests.release.samples import write_assignment


@pytest.fixture(scope="package")
def assignment(tmp_path_factory):
    return load(write_assignment(tmp_path_factory.mktemp("instructor")))


@pytest.fixture(scope="package")
def run_in_jupyter(tmp_path_factory):
    """Run a notebook in an ordinary kernel, as a student does. Gives (source, outputs) pairs."""
    home = tmp_path_factory.mktemp("jupyter")
    commands = {
        "python": [sys.executable, "-m", "ipykernel_launcher", "-f"],
        "r": ["R", "--slave", "-e", "IRkernel::main()", "--args"],
    }
    for kernel, command in commands.items():
        spec = {"argv": [*command, "{connection_file}"], "display_name": kernel, "language": kernel}
        (home / "kernels" / kernel).mkdir(parents=True)
        (home / "kernels" / kernel / "kernel.json").write_text(json.dumps(spec))

    def run(notebook, folder):
        document = nbformat.reads(to_ipynb(notebook), 4)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("JUPYTER_PATH", str(home))
            patch.setenv("IPYTHONDIR", str(home))
            patch.setenv("OPENBLAS_NUM_THREADS", "1")
            client = NotebookClient(document, kernel_name=notebook.language, timeout=300)
            client.execute(cwd=str(folder))
        return [(cell.source, cell.outputs) for cell in document.cells if cell.cell_type == "code"]

    return run
