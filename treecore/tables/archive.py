"""Looks a workbook over before it is loaded: how far its cells spread, and which show percentages.

The reader sets aside memory for a sheet's whole area, filled or not, and cannot be stopped once
it starts, so one stray cell in a far corner has to be caught here. Nor does it give formats.
"""

import io
import re
import zipfile
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import TypeAlias
from xml.etree import ElementTree

import xlrd

from treecore.errors import InputError
from treecore.tables.limits import MAX_SHEET_CELLS, check_area, check_bytes
from treecore.tables.notes import quoted

ZIP = b"PK\x03\x04"
Places: TypeAlias = list[tuple[int, int]]  # rows and columns, counted from 0
# Given a sheet's name, refuses it if it is too large, or gives the places of its percentages.
Survey: TypeAlias = Callable[[str], Places]

_CELL = rb"""<(?:\w+:)?c(?=\s)%b[^>]*?\sr=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>"""
# Programs write formulas without working them out. One that gave empty text has a type as well.
_UNCALCULATED = re.compile(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_BUILT_IN_PERCENTAGES = {"9": "0%", "10": "0.00%"}
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def survey(data: bytes, notes: list[str]) -> Survey:
    """Old Excel and OpenDocument sheets all load at once, so they are all measured now."""
    if not data.startswith(ZIP):
        return _old_excel(data).__getitem__
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_bytes(sum(part.file_size for part in archive.infolist()), is_unpacked=True)
    if "xl/workbook.bin" in archive.namelist():
        raise InputError("Binary workbooks (.xlsb) cannot be read. Save it as .xlsx or CSV.")
    if "content.xml" in archive.namelist():
        return _open_document(archive).__getitem__
    return partial(_excel_sheet, archive, notes)


def _shows_percentage(number_format: str) -> bool:
    """A quoted or escaped sign is only decoration, and does not multiply by 100."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _excel_sheet(archive: zipfile.ZipFile, notes: list[str], name: str) -> Places:
    tabs = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    tab = next(tab for tab in tabs if tab.get("name") == name)
    link = next(value for key, value in tab.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    styles = b"|".join(_percentage_styles(archive))
    styled = _CELL % (rb"""(?=[^>]*\ss=["'](?:%b)["'])""" % styles)
    rows, columns, tail, is_uncalculated = 0, 0, b"", False
    percentages: Places = []
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as part:
        while block := part.read(2**20):
            block = tail + block
            if found := re.findall(_CELL % b"", block):
                letters, numbers = zip(*found, strict=True)
                places = {each: _column_number(each) for each in set(letters)}
                rows = max(rows, *map(int, set(numbers)))
                columns = max(columns, *places.values())
                check_area(rows, columns)
                for column, row in re.findall(styled, block) if styles else ():
                    percentages.append((int(row) - 1, places[column] - 1))
            is_uncalculated |= b"</f>" in block and bool(_UNCALCULATED.search(block))
            tail = block[-256:]
    if is_uncalculated:
        notes.append(
            f"Formulas in {quoted(name)} have no saved result, so their cells are missing. "
            "Open the workbook in a spreadsheet and save it again."
        )
    return percentages


def _percentage_styles(archive: zipfile.ZipFile) -> list[bytes]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = _BUILT_IN_PERCENTAGES | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/*")
    }
    return [
        b"%d" % place
        for place, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if _shows_percentage(formats.get(style.get("numFmtId", ""), ""))
    ]


def _column_number(letters: bytes) -> int:
    places = enumerate(reversed(letters.upper()))
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in places)


def _old_excel(data: bytes) -> dict[str, Places]:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError:  # it has a password or no sheets, and the reader will say which
        return {}
    shown = {
        key for key, each in book.format_map.items() if _shows_percentage(each.format_str or "")
    }
    styles = {style.xf_index for style in book.xf_list if style.format_key in shown}
    sheets, room = {}, MAX_SHEET_CELLS
    for name in book.sheet_names():
        sheet = book.sheet_by_name(name)
        filled = [
            (row, column)
            for row in range(sheet.nrows)
            for column, kind in enumerate(sheet.row_types(row))
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
        ]
        if filled:
            rows, columns = filled[-1][0] + 1, max(column for _, column in filled) + 1
            check_area(rows, columns, room)
            room -= rows * columns
        sheets[name] = [place for place in filled if sheet.cell_xf_index(*place) in styles]
        book.unload_sheet(name)
    return sheets


def _open_document(archive: zipfile.ZipFile) -> dict[str, Places]:
    sheets, room = {}, MAX_SHEET_CELLS
    percentages: Places = []
    reached = rows = columns = 0
    with archive.open("content.xml") as part:
        for _, element in ElementTree.iterparse(part):
            if element.tag == f"{_ODS_TABLE}table":
                sheets[element.get(f"{_ODS_TABLE}name", "")] = percentages
                room -= rows * columns
                percentages, reached, rows, columns = [], 0, 0, 0
            elif element.tag == f"{_ODS_TABLE}table-row":
                top, right = reached, 0
                reached += int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
                for cell in element:
                    left = right
                    right += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                    if _ODS_VALUE in cell.attrib:
                        rows, columns = reached, max(columns, right)
                        check_area(rows, columns, room)
                    if cell.get(_ODS_VALUE) == "percentage":
                        percentages += product(range(top, reached), range(left, right))
                element.clear()
    return sheets
