"""Tables as spreadsheets really save them, and CSV files that are safe to open in one."""

from grader.spreadsheets.reading import read_table
from grader.spreadsheets.table import Row, Table
from grader.spreadsheets.writing import write_csv

__all__ = ["Row", "Table", "read_table", "write_csv"]
