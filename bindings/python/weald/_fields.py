"""A model's fields."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import CRaster, Handle


class Extent(NamedTuple):
    """A rectangle in map coordinates."""

    left: float
    bottom: float
    width: float
    height: float


class Fields:
    """fields["leaf_area"] is a copy of a field as [row, column], with rows counted from the south. NaN is a cell without data.

    fields["moisture"] = values replaces one with values of the same shape.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def keys(self) -> list[str]:
        """The names of the fields."""
        return self._handle.about("fields").splitlines()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __repr__(self) -> str:
        return f"<weald.Fields: {', '.join(self)}>"

    def _raster(self, name: str) -> CRaster:
        raster = CRaster()
        self._handle.call("field_raster", name, raster)
        return raster

    def extent(self, name: str) -> Extent:
        """The outer edges of a field's cells."""
        raster = self._raster(name)
        return Extent(raster.left, raster.bottom, raster.width, raster.height)

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        with self._handle.lock:
            raster = self._raster(name)
            values = np.empty((raster.rows, raster.columns))
            self._handle.call("read_field", name, values.ctypes.data, values.size)
        return values

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._write(name, values, Extent(0, 0, 0, 0))

    def regrid(self, name: str, values: ArrayLike, extent: Extent | None = None) -> None:
        """Replaces a field with values of any shape, over its present extent or another that covers the world."""
        self._write(name, values, extent or self.extent(name))

    def _write(self, name: str, values: ArrayLike, extent: Extent) -> None:
        cells = np.require(np.where(np.ma.getmask(values), np.nan, np.asarray(values, np.float64)), requirements=("C", "A"))
        if cells.ndim != 2:
            raise ValueError(f"a field's values must have rows and columns, but their shape is {cells.shape}")
        self._handle.call("write_field", name, CRaster(cells.shape[1], cells.shape[0], *extent), cells.ctypes.data)
