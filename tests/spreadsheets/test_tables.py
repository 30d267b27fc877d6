import csv
import io
import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.spreadsheets import read_table, write_csv
from tests.submissions.files import zipped


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "sheet.csv"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    mark=st.sampled_from(".,"),
    title=st.sampled_from([[], [["Notas, turma B"], []], [["Notas", "", ""]], [["# note"]]]),
    gap=st.sampled_from([[], [[]], [["", "", ""]]]),
    expect=st.sampled_from([(), ("name",)]),
)
def test_a_table_is_the_same_however_it_was_saved(
    read, separator, encoding, line_end, quoting, mark, title, gap, expect
):
    header, ana = ["Name", "Média", "n"], ["Sample, João", f"1{mark}5", "1"]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([*title, header, ana, *gap, [" Bo ", "", "2"], *gap])
    table = read(text.getvalue().encode(encoding), expect=expect)
    assert table.header == tuple(header)
    assert [(row.cells[0], table.number(row, table.column("media"))) for row in table.rows] == [
        ("Sample, João", 1.5),
        ("Bo", None),
    ]


TEXTS = st.text(st.sampled_from([*"ab1é,;|\t\"'=-+@# \n\r\x1a\u2028", "😀"]), max_size=12)


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4))
@example([("# 1", "    indented\r\n\r\n# Title\nquestion;id\n"), ("#2", "'=1"), ("a", 'b, "c"')])
@example([("a", 'b\n, "c'), ("d", "x" * 200_000)])
def test_what_we_write_comes_back_unchanged_and_is_never_a_formula(read, pairs):
    def tidy(text):
        return text if "\n" in text.strip() else text.strip()

    rows = [(tidy(id), "comment", tidy(answer)) for id, answer in pairs]
    content = write_csv([("id", "question", "answer"), *rows])
    assert [row.cells for row in read(content, expect=["question"]).rows] == rows
    for row in csv.reader(io.StringIO(content.decode(), newline="")):
        assert not any(cell.lstrip().startswith(("=", "@", "+a", "-a")) for cell in row)


def test_a_nul_in_an_answer_does_not_make_the_sheet_unreadable(read):
    assert read(write_csv([("a", "b"), ("x\0", 1.5)])).rows[0].cells == ("x\ufffd", "1.5")


@given(st.floats(allow_nan=False), st.sampled_from([(",", "."), (";", ","), ("\t", ".")]))
def test_any_number_comes_back(read, number, dialect):
    separator, mark = dialect
    table = read(f"x{separator}y\n{number!r}{separator}0.5\n".replace(".", mark))
    assert table.number(table.rows[0], 0) == table.frame()["x"][0] == number


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("x\n1,5\n2,25\n", [1.5, 2.25]),
        ("Waiting times\nx\n1.5\n2\n", [1.5, 2]),
        ("sep=;\nx;y\n1.234,5;1\n2;1\n", [1234.5, 2]),
        ('"","x"\n"1",1e-3\n"2",−2\n', [0.001, -2]),
        ("# stan\nx,y\n# 0.5, 0.2\n1,2\nx,y\n3,4\n# done\n", [1, 3]),
        ('y, x\n"a, b", 1\nc, "2"\n', [1, 2]),
    ],
)
def test_columns_of_numbers_are_read_as_their_programs_write_them(read, content, values):
    assert list(read(content).frame()["x"]) == values


def test_a_blank_is_nan_and_not_zero(read):
    assert math.isnan(read("x,y\nNA,1\n2,1\n").frame()["x"][0])


def test_a_workbook_is_read_like_csv(read):
    schemas = "http://schemas.openxmlformats.org"
    links = f"{schemas}/officeDocument/2006/relationships"

    def link(kind, target):
        attributes = f'Id="r1" Type="{links}/{kind}" Target="{target}"'
        return f"<Relationships><Relationship {attributes}/></Relationships>"

    workbook = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{links}"><sheets>'
        '<sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": '<worksheet><sheetData><row r="2"><c r="A2" t="inlineStr">'
        '<is><t>id</t></is></c></row><row r="3"><c r="A3"><v>20270001</v></c></row>'
        "</sheetData></worksheet>",
    }
    table = read(zipped(workbook))
    assert (table.header, table.rows[0][:2]) == (("id",), (3, ("20270001",)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no table"),
        (b"\x89PNG\0\0", "not a text file"),
        (b"PK\x03\x04", "not a readable workbook"),
        ('a,b\n1,"2\n3,4\n', "quote in line 2 is never closed"),
        ("a,b\n1,2\n1,2\n1,2,5\n", "line 4.*3 cells under 2 headings"),
        ('a,b\n"1,234",2\n', "line 2.*decimals or thousands"),
        ("a,b\n1,2\n2,2\nten,2\n", "line 4.*'ten'.*not a number"),
    ],
)
def test_a_doubtful_table_names_its_line_and_the_cause(read, content, cause):
    with pytest.raises(GraderError, match=rf"sheet\.csv.*{cause}"):
        read(content).frame()


@given(st.binary() | TEXTS)
def test_any_file_gives_a_table_or_an_error(read, content):
    try:
        table = read(content)
    except GraderError as error:
        assert "sheet.csv" in str(error)
    else:
        assert {len(row.cells) for row in table.rows} <= {len(table.header)}
