"""Small helpers for reading tables written inside a test."""

import io

import openpyxl
import pandas as pd

from treecore.tables.read import ReadOptions, read_table


def file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read(content, **options):
    return read_table(file(content), ReadOptions(**options))


def cells(frame):
    """The frame as plain lists, with None for a missing value."""
    return {name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame}


def said(table, *words):
    """Whether one note holds all of these words."""
    return any(all(word in note for word in words) for note in table.notes)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book
