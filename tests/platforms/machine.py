"""What the generated scripts find around them when the tests run them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def needs(*programs):
    absent = [name for name in programs if not shutil.which(name)]
    lacking = (absent or sys.platform != "linux") and not os.environ.get("CI")
    return pytest.mark.skipif(bool(lacking), reason=f"needs Linux with {', '.join(programs)}")


def environment(folder):
    """A test must not change the machine, so `apt-get` only writes its arguments to `apt.log`."""
    programs = {"dpkg": "exit 1", "sudo": 'exec "$@"', "apt-get": f'echo "$@" >> {folder}/apt.log'}
    (folder / "bin").mkdir()
    for name, body in programs.items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / "bin" / name).chmod(0o755)
    ours = ("GITHUB_", "PYTHON", "VIRTUAL_ENV")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return inherited | {"PATH": f"{folder}/bin:{os.environ['PATH']}", "UV_COMPILE_BYTECODE": "0"}


def environment_without_uv(folder):
    """As on the services, where the scripts must fetch it with pip."""
    variables = environment(folder)
    python = shutil.which("python3", path=Path(sys.base_prefix, "bin"))
    if python and subprocess.run([python, "-m", "pip", "-V"], capture_output=True).returncode == 0:
        (folder / "bin/python3").symlink_to(python)
        variables["PATH"] = f"{folder}/bin:/usr/bin:/bin:{Path(shutil.which('Rscript')).parent}"
    return variables
