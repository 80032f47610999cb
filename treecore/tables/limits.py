"""The largest table that is read, and the refusals past it."""

from dataclasses import dataclass

from treecore.errors import InputError

MAX_MEGABYTES = 200
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
# A file within the size limit cannot fill more cells than this: each takes a digit and a separator.
MAX_CELLS = MAX_BYTES // 2
# Nor can a sheet fill more than this, and its reader takes memory for empty cells as well.
MAX_SHEET_CELLS = MAX_BYTES // 16
# Until titles and empty rows and columns are cleared away, a table at the limits looks larger.
_SPARE_ROWS = 1_100_000
_SPARE_COLUMNS = 24


@dataclass
class Allowance:
    """How much of these limits one visitor may use. A server that many share lowers it."""

    megabytes: int = MAX_MEGABYTES

    @property
    def unpacked_megabytes(self) -> int:
        """A workbook spends about five times as many bytes on a cell as a text file does."""
        return min(5 * self.megabytes, MAX_MEGABYTES)

    @property
    def shape_rows(self) -> int:
        return MAX_ROWS * self.megabytes // MAX_MEGABYTES


ALLOWANCE = Allowance()


def check_bytes(size: int, is_unpacked: bool = False) -> None:
    megabytes = ALLOWANCE.unpacked_megabytes if is_unpacked else ALLOWANCE.megabytes
    if size > megabytes << 20:
        raise InputError(
            f"The file holds more than {megabytes} MB of data, which is the limit. "
            "Save a copy with fewer rows or columns."
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"The table has more than {MAX_ROWS:,} rows, which is the limit. "
            "Save a copy with a sample of the rows."
        )
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Save a copy with only the columns you need."
        )


def check_extent(rows: int, columns: int) -> None:
    """Refuse early, before memory is set aside for cells that could never be used."""
    check_shape(rows - _SPARE_ROWS, columns - _SPARE_COLUMNS)
    check_area(rows, columns, MAX_CELLS)


def check_area(rows: int, columns: int, max_cells: int = MAX_SHEET_CELLS) -> None:
    if rows * columns > max_cells * ALLOWANCE.unpacked_megabytes // MAX_MEGABYTES:
        raise InputError(
            f"The cells spread over {rows:,} rows and {columns:,} columns, which is too large an "
            "area. Delete any stray cells far from the table, or save a copy with fewer rows."
        )
