"""Measures a zipped workbook before it is loaded.

The reader sets aside memory for a sheet's whole area, filled or not, and cannot be stopped once
it starts. So a small file with one stray cell in a far corner has to be caught here.
"""

import io
import re
import zipfile
from xml.etree import ElementTree

from treecore.errors import InputError
from treecore.tables.limits import check_area, check_bytes

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def check_workbook(data: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_bytes(sum(part.file_size for part in archive.infolist()), is_unpacked=True)
    if "xl/workbook.bin" in archive.namelist():
        raise InputError("Binary workbooks (.xlsb) cannot be read. Save it as .xlsx or CSV.")
    if "content.xml" in archive.namelist():  # OpenDocument, whose sheets all load at once
        _check_open_document(archive)


def check_sheet(data: bytes, name: str) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return
    tabs = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    tab = next(tab for tab in tabs if tab.get("name") == name)
    link = next(value for key, value in tab.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    rows, columns, tail = 0, 0, b""
    with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as part:
        while block := part.read(2**20):
            if found := _FILLED_CELL.findall(tail + block):
                letters, numbers = zip(*found, strict=True)
                rows = max(rows, *map(int, set(numbers)))
                columns = max(columns, *map(_column_number, set(letters)))
                check_area(rows, columns)
            tail = block[-256:]


def _column_number(letters: bytes) -> int:
    places = enumerate(reversed(letters.upper()))
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in places)


def _check_open_document(archive: zipfile.ZipFile) -> None:
    rows = columns = 0
    with archive.open("content.xml") as part:
        for _, element in ElementTree.iterparse(part):
            if element.tag == f"{_ODS_TABLE}table":
                rows = columns = 0
            elif element.tag == f"{_ODS_TABLE}table-row":
                rows += int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
                reached = filled_to = 0
                for cell in element:
                    reached += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                    filled_to = reached if _ODS_VALUE in cell.attrib else filled_to
                if filled_to:
                    columns = max(columns, filled_to)
                    check_area(rows, columns)
                element.clear()
