"""Lays a host's columns out as a weald_table."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import BOOL, DOUBLE, FLOAT, TEXT, UINT64, CColumn, CTable, encode


def columns_of(rows: Any) -> dict[Any, Any]:
    """Takes a data frame, a Table, a dict of columns or a structured array."""
    names = (
        rows.keys() if hasattr(rows, "keys") else getattr(rows, "columns", None) or getattr(rows, "dtype", np.dtype(int)).names
    )
    if names is None:
        raise TypeError(f"rows must be a data frame or a dict of columns, and not {type(rows).__name__}")
    columns = {name: rows[name] for name in names}
    if len(columns) < len(names):
        raise ValueError(f"several columns are called {next(name for name in columns if list(names).count(name) > 1)!r}")
    return columns


def _could_be_id(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool) and 0 <= int(value) < 2**64


def _typed(values: Any) -> tuple[int, NDArray[Any], list[str]]:
    if hasattr(values, "factorize"):  # pandas has missing values of its own
        if values.dtype.kind not in "fiub":
            codes, labels = (values if values.dtype.name == "category" else values.astype(str).where(values.notna())).factorize()
            return TEXT, codes.astype(np.int32), [str(label) for label in labels]
        if values.hasnans and not isinstance(values.dtype, np.dtype):
            values = values.to_numpy(float, na_value=np.nan)
        else:
            values = values.to_numpy(getattr(values.dtype, "numpy_dtype", None))
    elif isinstance(values, list | tuple) and all(map(_could_be_id, values)):
        values = np.array(values, np.uint64)  # numpy would round a list of small and large IDs to floats
    array = np.asanyarray(values)
    if np.ma.is_masked(array):
        array = np.where(np.ma.getmaskarray(array), np.nan if array.dtype.kind in "fiub" else "", array)
    if array.dtype.kind == "O" and all(isinstance(value, float | int | None) for value in array.flat):
        array = array.astype(np.float64)

    if array.dtype.kind == "b":
        return BOOL, array.astype(np.int32), []
    if array.dtype.kind in "iu" and array.min(initial=0) >= 0:
        return UINT64, array.astype(np.uint64, copy=False), []
    if array.dtype == np.float32:
        return FLOAT, array, []
    if array.dtype.kind in "fi":
        return DOUBLE, array.astype(np.float64, copy=False), []
    texts, indices = np.unique(array.astype(str), return_inverse=True)
    return TEXT, indices.reshape(array.shape).astype(np.int32), texts.tolist()


def c_table(columns: dict[Any, Any]) -> CTable:
    """The result keeps its arrays alive. A single value stands for all rows."""
    typed = {str(name): _typed(values) for name, values in columns.items()}
    shapes = {array.shape for _, array, _ in typed.values()} - {()}
    if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
        described = ", ".join(f"{name} {array.shape}" for name, (_, array, _) in typed.items())
        raise ValueError(f"columns must have one dimension and one length, but their shapes are {described}")
    (rows,) = shapes.pop() if shapes else (1,)

    kept, c_columns = [], (CColumn * len(typed))()
    for i, (name, (kind, array, labels)) in enumerate(typed.items()):
        values = np.require(np.broadcast_to(array, rows), requirements=("C", "A"))
        texts = ctypes.create_string_buffer(b"\0".join(map(encode, labels)))
        c_columns[i] = CColumn(encode(name), kind, values.ctypes.data, ctypes.addressof(texts), len(labels))
        kept.append((values, texts))
    table = CTable(rows, len(typed), c_columns)
    table.kept = kept
    return table
