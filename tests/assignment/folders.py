"""Small assignment folders."""

import tomllib

import pytest

from grader.assignment.folder import load
from grader.errors import GraderError

CHAIN = '[questions.chain]\nkind = "draws"\nparameters = ["mu"]\ntarget = "posterior"\n'
MODEL = """\
from scipy import stats
def posterior(data):
    return stats.norm(data["x"].mean(), len(data) ** -0.5)
"""
DATA = "x\n1.5\n2.5\n0.25\n3.75\n"


def write_folder(folder, definition=CHAIN, **files):
    """Files are named like `model_py`. The sheet, unless it is given, fits the definition."""
    tables = tomllib.loads(definition)
    sections = [f"## {name}\nDo it." for name in tables.get("questions", {})]
    ids = dict.fromkeys(id.partition(".")[0] for id in tables.get("mistakes", {}))
    sections += [f"## mistake {id}\nLook again." for id in ids]
    usual = {"assignment_toml": definition, "sheet_en_md": "\n".join(["# Title", *sections])}
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (usual | files).items():
        if content is not None:
            data = content.encode() if isinstance(content, str) else content
            (folder / name.replace("_", ".")).write_bytes(data)
    return folder


def refusal(folder):
    with pytest.raises(GraderError) as refused:
        load(folder).key.prepare()
    return str(refused.value)
