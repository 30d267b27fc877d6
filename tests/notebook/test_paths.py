import pytest

from grader.notebook.cells import Cell, Notebook
from grader.notebook.paths import localise_paths


def localised(source):
    notebook = Notebook("python", (Cell("code", source),))
    return localise_paths(notebook, ["data.csv", "extra/more.csv"]).cells[0].source


@pytest.mark.parametrize(
    "path",
    [
        "C:/Users/Sample Student/Desktop/data.csv",
        "C:\\\\Users\\\\sample\\\\Data.CSV",
        "/content/drive/My Drive/Colab Notebooks/data.csv",
        "~/Downloads/data (1).csv",
        "../data/data.csv",
        "https://example.org/course/data.csv?raw=true",
    ],
)
def test_a_path_from_another_machine_leads_to_the_file_here(path):
    assert localised(f'read("{path}", sep=",")') == 'read("data.csv", sep=",")'


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("d = '/content/drive/MyDrive/'\nread(d + 'data.csv')", "d = './'\nread(d + 'data.csv')"),
        ('d <- "C:/x"\nf(paste0(d, "/data.csv"))', 'd <- "."\nf(paste0(d, "/data.csv"))'),
        ("join('/Users/sample', 'data.csv')", "join('.', 'data.csv')"),
        ("read(f'{folder}/data.csv')", "read(f'data.csv')"),
        ("read('/home/sample/more.csv')", "read('extra/more.csv')"),
    ],
)
def test_so_does_a_path_that_is_put_together(source, expected):
    assert localised(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "read('/home/sample/other.csv')",
        "read('mydata.csv')",
        "print('Loaded from data/data.csv')",
        "join('extra', 'more.csv')",
        "x = 1  # was 'C:/data.csv'",
        "paste(getwd(), 'data.csv', sep='/')",
    ],
)
def test_other_text_is_left_alone(source):
    assert localised(source) == source
