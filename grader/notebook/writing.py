"""Cells as the text of a Jupyter or an R Markdown file."""

import json

from grader.notebook.cells import Notebook

_METADATA = {
    "python": {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
    },
    "r": {
        "kernelspec": {"name": "ir", "display_name": "R", "language": "R"},
        "language_info": {"name": "R"},
    },
}


def to_ipynb(notebook: Notebook) -> str:
    cells: list[dict[str, object]] = [
        {
            "id": f"cell-{number}",
            "cell_type": cell.kind,
            "metadata": {},
            "source": cell.source.splitlines(keepends=True),
            **({"execution_count": None, "outputs": []} if cell.kind == "code" else {}),
        }
        for number, cell in enumerate(notebook.cells, 1)
    ]
    metadata = _METADATA[notebook.language]
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def to_rmd(notebook: Notebook, title: str) -> str:
    blocks = [
        f"---\npagetitle: {json.dumps(title, ensure_ascii=False)}\noutput: html_document\n---"
    ]
    for cell in notebook.cells:
        # Without cells to tell apart, a written answer needs its marker only once.
        text = cell.source.removeprefix(blocks[-1].rpartition("\n")[2] + "\n\n")
        blocks.append(f"```{{r}}\n{cell.source}\n```" if cell.kind == "code" else text)
    return "\n\n".join(blocks) + "\n"
