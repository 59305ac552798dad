"""A model's tables."""

import ctypes
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._columns import c_table, columns_of
from ._library import BOOL, DOUBLE, FLOAT, INT, MISSING_INT, TEXT, UINT64, CColumn, Handle, decode

if TYPE_CHECKING:
    import pandas

_DTYPES: dict[int, Any] = {
    FLOAT: np.float32,
    DOUBLE: np.float64,
    INT: np.int32,
    BOOL: np.int32,
    TEXT: np.int32,
    UINT64: np.uint64,
}


class Table:
    """A table as it is now, with its rows in the order of their IDs. table["dbh_cm"] is a copy of a column.

    The methods that change it do all or nothing. They take a data frame or a dict of columns, or columns as keywords.
    """

    def __init__(self, handle: Handle, name: str) -> None:
        self._handle, self._name = handle, name
        self._columns: dict[str, tuple[int, list[str]]] = {}
        with handle.lock:
            for index in range(self._shape()[1]):
                column, labels = CColumn(), []
                handle.call("describe", name, index, column)
                address = column.labels
                for _ in range(column.label_count):
                    label = ctypes.string_at(address)
                    labels.append(decode(label))
                    address += len(label) + 1
                self._columns[decode(column.name)] = (column.type, labels)

    def _shape(self) -> tuple[int, int]:
        rows, columns = ctypes.c_int64(), ctypes.c_int32()
        self._handle.call("shape", self._name, rows, columns)
        return rows.value, columns.value

    def __len__(self) -> int:
        """The number of rows."""
        return self._shape()[0]

    def keys(self) -> list[str]:
        """The names of the columns."""
        return list(self._columns)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __repr__(self) -> str:
        return f"<weald.Table {self._name}: {', '.join(self)}>"

    def _read(self, name: str) -> tuple[NDArray[Any], int, list[str]]:
        if name not in self._columns:
            raise KeyError(f"there is no column {name!r}: choose from {', '.join(self)}")
        kind, labels = self._columns[name]
        with self._handle.lock:
            values = np.empty(len(self), _DTYPES[kind])
            self._handle.call("read", self._name, name, kind, values.ctypes.data, values.size)
        return values, kind, labels

    def __getitem__(self, name: str) -> NDArray[Any]:
        """Missing numbers are NaN. A column of truth values is a masked array if any is missing."""
        values, kind, labels = self._read(name)
        if kind == TEXT:
            values = np.array([*labels, None], object).take(np.maximum(values, -1))
        elif kind == BOOL:
            missing = values == MISSING_INT
            values = np.ma.MaskedArray(values == 1, missing) if missing.any() else values == 1
        return values

    def to_pandas(self) -> "pandas.DataFrame":
        """Copies the whole table. Text becomes categories."""
        import pandas

        def series(values: NDArray[Any], kind: int, labels: list[str]) -> Any:
            if kind == TEXT:
                return pandas.Categorical.from_codes(np.maximum(values, -1), pandas.Index(labels))
            if kind == BOOL:
                missing = values == MISSING_INT
                return pandas.arrays.BooleanArray(values == 1, missing) if missing.any() else values == 1
            return values

        with self._handle.lock:
            return pandas.DataFrame({name: series(*self._read(name)) for name in self})

    def __setitem__(self, name: str, values: Any) -> None:
        with self._handle.lock:
            self.write({"id": self["id"], name: values})

    def write(self, rows: Any = None, /, **columns: Any) -> None:
        """Changes the rows whose IDs are in the column id."""
        self._handle.call("write", self._name, c_table(_joined(rows, columns)))

    def add(self, rows: Any = None, /, **columns: Any) -> NDArray[np.uint64]:
        """Adds rows, and returns their IDs."""
        table = c_table(_joined(rows, columns))
        ids = np.empty(table.rows, np.uint64)
        self._handle.call("add", self._name, table, ids.ctypes.data)
        return ids

    def remove(self, ids: Any) -> None:
        """Takes out the rows with some IDs, or those of a data frame."""
        if hasattr(ids, "columns") or isinstance(ids, dict | Table):
            ids = ids["id"]
        self._handle.call("remove", self._name, c_table({"id": ids}))

    def watch(self) -> None:
        """Has every later step note the rows that come and go, for born and died."""
        self._handle.call("watch", self._name)

    @property
    def born(self) -> "Table":
        """The rows that came in the last step, as they were at its end or at their death."""
        return Table(self._handle, f"{self._name}.born")

    @property
    def died(self) -> "Table":
        """The rows that went in the last step, as they were then."""
        return Table(self._handle, f"{self._name}.died")


def _joined(rows: Any, columns: dict[str, Any]) -> dict[Any, Any]:
    return columns if rows is None else columns_of(rows) | columns
