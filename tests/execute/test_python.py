import asyncio
import base64
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from grader.answers.values import Opaque, Placeholder
from grader.execute.job import Job, Probe
from grader.execute.run import CellError, Variable
from grader.notebook.cells import Cell, Notebook
from tests.execute.notebooks import AT_1_2_3, job, plain, printed, script

UNSEEDED = """
import random, numpy as np
a = [random.random(), random.Random().random(), np.random.rand(), np.random.RandomState().rand(),
     np.random.default_rng().random(), np.random.default_rng().random(), hash("text") % 10**9]
"""


def test_an_answer_is_its_last_value_and_names_the_cell_that_last_changed_it(runner):
    run = runner.run(
        job(
            "import numpy as np\na = np.zeros(2); b = 1; c = 1; d = [0.0] * 2000",
            "def fill(): a[0] = 7",
            "fill()",
            "b = 2; del c",
            "d[5] = 1.0",
            "print(a, b)",
            want="a b c d",
        )
    )
    assert run.status == "ok"
    assert plain(run) == {"a": [7, 0], "b": 2, "d": [0] * 5 + [1] + [0] * 1994}
    assert {name: answer.cell for name, answer in run.answers.items()} == {"a": 2, "b": 3, "d": 4}


def test_a_change_inside_the_items_of_a_long_list_is_seen(runner):
    run = runner.run(job("a = [[0.0] for _ in range(2000)]", "a[0][0] = 5"))
    assert plain(run)["a"][0] == [5]


def test_an_error_keeps_the_students_own_lines_and_later_cells_run(runner):
    cells = (
        Cell("markdown", "# Title"),
        Cell("code", "\n\nimport json\ndef read(text):\n    return json.loads(text)"),
        Cell("code", "a = 1\nread('{')"),
        Cell("code", "x = 1\ny = ("),
        Cell("code", "b = 2"),
    )
    run = runner.run(Job(Notebook("python", cells), {"a": None, "b": None}, 1))
    assert (run.status, plain(run)) == ("error", {"a": 1, "b": 2})
    assert [(error.cell, error.name, error.lines) for error in run.errors] == [
        (2, "JSONDecodeError", ((2, 2), (1, 5))),
        (3, "SyntaxError", ((3, 2),)),
    ]


def test_errors_and_warnings_carry_no_path_of_this_machine(runner):
    run = runner.run(
        job(
            "import numpy as np, os\nnp.log(0)\nopen(os.path.abspath('absent.csv'))",
            "from numpy import absent",
        )
    )
    assert run.errors[0] == CellError(
        0, "FileNotFoundError", "[Errno 2] No such file or directory: 'absent.csv'", ((0, 3),)
    )
    assert "divide by zero" in printed(run)
    everything = printed(run) + run.errors[1].text
    assert sys.prefix not in everything and "grader-kernels" not in everything


def test_functions_are_probed_in_the_forms_that_students_write(runner):
    pairs = Probe(np.array([[1.0, 2.0], [3.0, 4.0]]))
    forms = {
        "later_global": "lambda x, y: x * y * scale",
        "vector": "lambda theta: theta[0] * theta[1]",
        "vector_and_default": "lambda theta, data=None: theta.prod()",
        "data_first": "lambda obs, x, y: x * y * obs[0]",
        "vector_and_data": "lambda theta, obs: theta.prod() * obs[0]",
        "data_of_the_same_name": "lambda obs, y: obs * y",
        "one_element": "lambda x, y: np.array([x * y])",
        "noisy": "lambda x, y: print('called') or [x * y]",
    }
    cell = "import numpy as np\n" + "\n".join(f"{name} = {code}" for name, code in forms.items())
    two = "both = lambda x, y: (x, y)\nnamed = lambda x, y: {'mean': x, 'sd': np.array([y])}"
    probes = dict.fromkeys([*forms, "both", "named"], pairs)
    run = runner.run(job(cell, two, "scale, obs = 1, np.ones(9)", want="", probes=probes))
    assert plain(run) == {name: [[2], [12]] for name in forms} | {
        name: [[1, 2], [3, 4]] for name in ("both", "named")
    }
    assert printed(run) == ""


def test_a_call_that_raises_gives_nan_and_the_first_error(runner):
    run = runner.run(job("def f(x): return 1 / (float(x) - 2)", probes={"f": AT_1_2_3}))
    function = run.answers["f"].value
    np.testing.assert_equal(function.values, [[-1], [np.nan], [1]])
    assert function.error.startswith("ZeroDivisionError") and run.status == "ok"


def test_the_starters_placeholders_are_recognised(runner):
    cell = "a = ...\ndef f(x): ...\ndef g(x): return ...\ndef b(): return 1"
    run = runner.run(job(cell, probes={"f": AT_1_2_3, "g": AT_1_2_3}))
    assert plain(run) == dict.fromkeys("afg", Placeholder()) | {"b": Opaque("function")}


def test_a_summary_is_called_on_many_data_sets_or_on_as_many_as_its_time_allows(runner):
    data = np.random.default_rng(1).exponential(size=(100_000, 20))
    probes = {"f": Probe(data, whole_rows=True), "slow": Probe(data, whole_rows=True, seconds=0.2)}
    run = runner.run(job("f = max\nslow = lambda data: sum(range(10**5))", probes=probes))
    np.testing.assert_equal(run.answers["f"].value.values[:, 0], data.max(axis=1))
    assert run.status == "ok" and 0 < len(run.answers["slow"].value.values) < len(data)


def test_probing_does_not_disturb_the_notebooks_random_stream(runner):
    cells = "import numpy as np\nf = lambda x: np.random.rand()", "a = np.random.rand()"
    with_probe, without = runner.run(job(*cells, probes={"f": AT_1_2_3})), runner.run(job(*cells))
    assert plain(with_probe)["a"] == plain(without)["a"]


def test_unseeded_streams_depend_on_the_jobs_seed_alone_in_a_fork_or_a_fresh_kernel(
    runner, portable
):
    first, other = (plain(runner.run(job(UNSEEDED, seed=seed)))["a"] for seed in (1, 2**70))
    assert plain(runner.run(job(UNSEEDED)))["a"] == plain(portable.run(job(UNSEEDED)))["a"] == first
    assert len({*first[:6], *other[:6]}) == 12


def test_numbas_own_stream_is_seeded_too(runner):
    cell = "import numba, numpy as np\na = numba.njit(lambda: np.random.random())()"
    assert plain(runner.run(job(cell)))["a"] == plain(runner.run(job(cell)))["a"]


def test_a_students_own_seed_gives_the_numbers_that_they_saw(runner):
    cell = "import random, numpy as np\nrandom.seed(5)\n"
    run = runner.run(job(cell + "a = random.random(); b = np.random.default_rng(5).random()"))
    assert plain(run) == {"a": 0.6229016948897019, "b": np.random.default_rng(5).random()}


def test_nothing_passes_from_one_student_to_the_next(runner):
    leave = """
import builtins, os, tempfile, numpy as np
np.left = builtins.left = 1; os.environ["LEFT"] = "1"
for folder in ".", os.path.expanduser("~"), tempfile.gettempdir():
    open(folder + "/left", "w").close()
"""
    look = """
import builtins, os, tempfile, numpy as np
a = [hasattr(np, "left"), hasattr(builtins, "left"), "LEFT" in os.environ]
a += ["left" in os.listdir(f) for f in (".", os.path.expanduser("~"), tempfile.gettempdir())]
"""
    assert plain(runner.run(job(leave, look)))["a"] == [1] * 6
    assert plain(runner.run(job(look)))["a"] == [0] * 6


def test_data_and_helper_modules_are_in_the_working_directory(either):
    files = {"data/x.txt": b"4", "my_mcmc.py": b"STEP = 3", "../outside": b"", "emcee.py": b"N = 1"}
    cell = "import my_mcmc, emcee, os\na = [int(open('data/x.txt').read()), my_mcmc.STEP, emcee.N]"
    run = either.run(job(cell, "b = os.path.exists('../outside')", files=files))
    assert plain(run) == {"a": [4, 3, 1], "b": 0}


def test_figures_are_kept_whole_and_a_progress_bar_leaves_its_last_state(runner):
    run = runner.run(
        job(
            "%matplotlib notebook\nimport matplotlib.pyplot as plt",
            "plt.plot([1, 2]); plt.show()\nplt.plot([1], label='x' * 40)\n"
            "plt.legend(loc='upper left', bbox_to_anchor=(1, 1));",
            "for i in range(3): print(f'\\r{i}%', end='')",
        )
    )
    assert [(o.cell, o.mime) for o in run.outputs] == [(1, "image/png")] * 2 + [(2, "text/plain")]
    inside, outside = (base64.b64decode(output.data) for output in run.outputs[:2])
    assert inside.startswith(b"\x89PNG")
    assert int.from_bytes(outside[16:20]) > 1.3 * int.from_bytes(inside[16:20])  # The widths.
    assert printed(run) == "2%"


def test_the_statements_of_a_script_draw_on_one_figure(either):
    run = either.run(script("import matplotlib.pyplot as p", "p.imshow([[1]]);", "p.colorbar();"))
    assert (run.status, [(o.cell, o.mime) for o in run.outputs]) == ("ok", [(2, "image/png")])


def test_other_variables_are_described(runner):
    cell = "import numpy as np\nfrom math import log\nchain = [[1, 2]] * 500\nnote = 'x'\n"
    run = runner.run(job(cell + "def f(a, b, c=1): pass\nthing = object()"))
    assert run.variables == (
        Variable("chain", "numbers", (500, 2)),
        Variable("note", "text"),
        Variable("f", "function", (2,)),
        Variable("thing", "other"),
    )


def test_installers_colab_and_self_checks_do_nothing_and_spare_the_rest_of_their_cell(either):
    cell = """
!pip install -q emcee
!sudo apt-get install -y graphviz
%pip install corner
%conda install arviz
import os, subprocess, sys
subprocess.check_call([sys.executable, "-m", "pip", "install", "corner"])
import google.colab
from google.colab import drive, files
drive.mount("/content/drive")
%cd /content/drive/MyDrive/absent
os.chdir("C:/Users/sample")
import grader
from grader import check
check("a"); grader.check()
!echo shell
a = int(files.upload()["data.csv"]); b = os.environ["POSTERIOR_GRADER"]
"""
    run = either.run(job(cell, files={"data.csv": b"7"}))
    assert (run.errors, plain(run)) == ((), {"a": 7, "b": "grading"})
    assert printed(run).count("Skipped") == 4 and "shell" in printed(run)


@pytest.mark.parametrize(
    "line",
    [
        "input('n?')",
        "import getpass; getpass.getpass()",
        "breakpoint()",
        "import pdb; pdb.set_trace()",
        "exit()",
        "quit()",
        "raise KeyboardInterrupt",
    ],
)
def test_waiting_for_a_keyboard_or_leaving_ends_only_that_cell(runner, line):
    run = runner.run(job(f"a = 1\n{line}\na = 2", "b = 3", seconds=20))
    assert (run.status, plain(run)) == ("error", {"a": 1, "b": 3})
    assert [error.cell for error in run.errors] == [0]


def test_only_a_known_library_counts_as_the_machines_fault(runner):
    forged = "raise ModuleNotFoundError('x', name='pandas')"
    run = runner.run(job("import ultranest.plot", "from my_mcmc import metropolis", forged))
    assert run.missing_libraries == ("ultranest",) and len(run.errors) == 3


def test_notebooks_run_from_several_threads_and_inside_an_event_loop(runner):
    async def in_a_loop(number):
        return plain(runner.run(job(f"a = {number}")))["a"]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda n: asyncio.run(in_a_loop(n)), range(6))) == list(range(6))
