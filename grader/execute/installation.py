"""What this machine has installed for kernels, and the environment that they get."""

import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs

KERNELS = Path(__file__).with_name("kernels")
PYTHON_SITE = KERNELS / "python" / "site"
R_AGENT = KERNELS / "r"
R_INSTALL = "sudo apt install r-base-core r-cran-irkernel"

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT")
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")


def python_libraries() -> list[str]:
    """Return the part of `sys.path` that is installed libraries, not someone's working folder."""
    standard = Path(sysconfig.get_path("stdlib"))
    return [
        str(path)
        for path in map(Path, dict.fromkeys(sys.path))
        if path.is_absolute()
        and (
            path.is_relative_to(standard)
            or path == Path(sys.base_prefix, "DLLs")
            or path.name in ("site-packages", "dist-packages")
            or any(path.glob("*.dist-info"))
        )
    ]


@dataclass(frozen=True)
class R:
    rscript: str
    home: str
    libraries: tuple[str, ...]

    def has(self, package: str) -> bool:
        return any(Path(library, package, "DESCRIPTION").exists() for library in self.libraries)


@cache
def find_r() -> R | None:
    """Return the R on the PATH, asked in the user's environment so that their libraries count."""
    if not (rscript := shutil.which("Rscript")):
        return None
    command = [rscript, "--default-packages=NULL", "--no-init-file"]
    try:
        answer = subprocess.run(
            [*command, "-e", "writeLines(c(R.home(),.libPaths()))"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            cwd=Path(rscript).parent,  # R reads `.Renviron` where it starts: a student's, maybe.
        )
        home, *libraries = os.fsdecode(answer.stdout).splitlines()
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return R(rscript, home, tuple(libraries))


def has_r_kernel() -> bool:
    r = find_r()
    return r is not None and r.has("IRkernel")


def font_cache() -> Path:
    """Return where Matplotlib's list of fonts, which takes seconds to build, is kept."""
    return platformdirs.user_cache_path("posterior-grader") / "matplotlib"


def environment() -> dict[str, str]:
    """Return a kernel's variables. Of ours it gets only those that say where programs are."""
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
        "POSTERIOR_GRADER": "grading",
        "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        "TZ": "UTC",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(font_cache()),
        # For an installer that is started in a way that the kernel does not intercept.
        "PIP_NO_INDEX": "1",
        "PIP_DRY_RUN": "1",
        "UV_OFFLINE": "1",
        "CONDA_DRY_RUN": "1",
    }


def home_variables(home: Path) -> dict[str, str]:
    names = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "JOBLIB_TEMP_FOLDER")
    return dict.fromkeys(names, str(home))
