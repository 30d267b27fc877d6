"""Lines that work on a student's machine or in Colab, and should do no harm here."""

import importlib.abc
import importlib.machinery
import os
import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
SKIPPED = "Skipped: nothing is installed during grading."
_INSTALLING = re.compile(
    r"\b(pip[\d.]*|conda|mamba|micromamba|uv|apt|apt-get|brew)\b[^|;&]*"
    r"\s(install|uninstall|update|upgrade|add|remove)\b"
)


class _Inert(ModuleType):
    """A module in which every name exists and does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Inert(name)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        if self.__name__ == "upload":  # Colab's: as if the student had picked the files at hand.
            return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}
        return None


class _StandIns(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        if name == "google" or f"{name}.".startswith("google.colab."):
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType | None:
        return None if spec.name == "google" else _Inert(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """Do nothing: a stand-in has no code to run."""


def tolerate_habits() -> None:
    sys.meta_path.append(_StandIns())
    _replace_the_grader()
    _skip_installers()
    _stay_when_a_folder_is_absent()


def _replace_the_grader() -> None:
    """Make the starter's checks do nothing, and our own modules impossible to import."""
    for name in [name for name in sys.modules if name.startswith("grader.")]:
        del sys.modules[name]
    sys.modules["grader"] = _Inert("grader")


def _skip_installers() -> None:
    start, system = subprocess.Popen.__init__, os.system

    def start_unless_installing(self: Any, args: Any, *rest: Any, **options: Any) -> None:
        words = args if isinstance(args, list | tuple) else [args]
        if _INSTALLING.search(" ".join(map(str, words))):
            args, options["shell"] = f"echo {SKIPPED}", True
        start(self, args, *rest, **options)

    subprocess.Popen.__init__ = start_unless_installing  # type: ignore[method-assign]
    vars(os)["system"] = lambda command: 0 if _INSTALLING.search(str(command)) else system(command)


def _stay_when_a_folder_is_absent() -> None:
    """Make `os.chdir` ignore the folder of the student's machine that this one stands for."""
    change = os.chdir

    def chdir(path: Any) -> None:
        elsewhere = re.match(r"[/\\~]|[A-Za-z]:|drive/|gdrive/", str(path))
        if not elsewhere or os.path.isdir(path):  # noqa: PTH112
            change(path)

    vars(os)["chdir"] = chdir
