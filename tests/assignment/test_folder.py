import pytest

from grader.assignment.folder import load
from grader.errors import GraderError
from tests.assignment.folders import CHAIN, DATA, MODEL, refusal, write_folder
from tests.questions.answers import expected, target
from tests.support import write_notebook


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_load_like_clean_ones(tmp_path, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    write_folder(
        tmp_path,
        assignment_toml=saved("# Média\n" + CHAIN),
        sheet_en_md=saved("# Média\n## chain: Amostra\nÉ isto.\n### solution\nAção"),
        solution_r=saved("# início\n# %% chain\nchain <- 1\n"),
    )
    loaded = load(tmp_path)
    section = loaded.sheet("en").questions["chain"]
    assert (section.title, section.text, section.solution) == ("Amostra", "É isto.", "Ação")
    assert loaded.solutions["r"].setup == "# início"


@pytest.mark.parametrize(
    "saved",
    [
        DATA,
        "n;x\r\n1;1,5\r\n2;2,5\r\n;\r\n3;0,25\r\n4;3,75\r\n",
        '"","x"\n"1",1.5\n"2",2.5\n"3",0.25\n"4",3.75\n',
        "\ufeffMy data,\nx,n\n1.5,1\n2.5,2\n0.25,3\n3.75,4",
    ],
)
def test_data_give_the_same_target_however_they_were_saved(tmp_path, saved):
    loaded = load(write_folder(tmp_path, model_py=MODEL, Data_CSV=saved))
    assert target(loaded, "chain").margins[0].mean == pytest.approx(2)
    assert loaded.files == {"Data.CSV": saved.encode()}


def test_several_data_files_reach_the_model_by_name(tmp_path):
    definition = 'data = ["a.json", "b.csv", "c.txt"]\n[questions.n]\nkind="number"\nexpected="n"'
    model = "def n(d): return d['a.json']['n'], len(d['b.csv']), int(d['c.txt'].read_text())"
    files = {"a_json": '{"n": 7}', "b_csv": DATA, "c_txt": "9", "private_csv": DATA}
    loaded = load(write_folder(tmp_path, definition, model_py=model, **files))
    assert list(loaded.files) == ["a.json", "b.csv", "c.txt"]
    assert expected(loaded, "n")[0].tolist() == [7, 4, 9]


def test_a_solution_may_be_a_notebook_or_r_markdown_with_code_beside_it(tmp_path):
    rmd = "Prose\n\n```{r}\nset.seed(1)\n```\n\n```{r}\n# %% chain\nchain <- stan('m.stan')\n```\n"
    write_folder(tmp_path, solution_Rmd=rmd, m_stan="model {}", unused_stan="", tools_py="")
    write_notebook(tmp_path / "solution.ipynb", "import tools", "chain = tools.sample()")
    loaded = load(tmp_path)
    python, r = loaded.solutions["python"], loaded.solutions["r"]
    assert (python.setup, len(python.cells), list(python.helpers)) == ("", 2, ["tools.py"])
    assert (r.setup, list(r.helpers)) == ("set.seed(1)", ["m.stan"])
    assert loaded.files == {}


def test_the_forms_of_one_mistake_share_its_section(tmp_path):
    forms = "".join(f'[mistakes."off.{form}"]\nleads_to.chain = "p"\n' for form in ("up", "down"))
    assert list(load(write_folder(tmp_path, CHAIN + forms)).sheet("en").mistakes) == ["off"]


@pytest.mark.parametrize(
    ("definition", "files", "words"),
    [
        (CHAIN, {"sheet_en_md": None}, "has no sheet"),
        (CHAIN, {"data_json": "{}", "data_xlsx": ""}, 'data = "data.json"'),
        ('data = "gone.csv"\n' + CHAIN, {}, "data: there is no file"),
        ('data = "../x.csv"\n' + CHAIN, {}, "outside the folder"),
        (CHAIN, {"model_py": MODEL, "data_csv": "1.5\n2.5\n"}, "names the columns"),
        (CHAIN, {"model_py": MODEL, "data_csv": "x,n\n-,-\n1,2\n3,4\n"}, "line 2: this row"),
        (CHAIN, {"model_py": MODEL, "data_csv": "x,n\n"}, "no rows"),
        (CHAIN, {"model_py": MODEL, "data_json": "{'x': 1}"}, "data.json is not valid JSON"),
        (CHAIN, {"solution_R": "chain <- 1", "solution_Rmd": "```{r}\n1\n```"}, "two solutions"),
        (CHAIN, {"solution_ipynb": '{"cells": ['}, "solution.ipynb cannot be read"),
    ],
)
def test_a_faulty_folder_is_refused_with_the_cause(tmp_path, definition, files, words):
    assert words in refusal(write_folder(tmp_path, definition, **files))


def test_a_misspelt_bundled_name_gets_a_suggestion():
    with pytest.raises(GraderError, match=r"Did you mean exponential\?"):
        load("exponental")
