"""The commands compete and light, on stem maps in memory."""

from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import c_table, columns_of
from ._fields import Extent, Fields
from ._library import Handle
from ._options import options
from ._tables import Table


def compete(stems: Any, /, **flags: Any) -> Any:
    """Returns a copy of a data frame or a dict of columns, with a column for each competition index.

    The flags are those of weald compete, as in compete(trees, index=["hegyi", "bal"], radius=10, dbh_unit="cm").
    """
    with _measure("compete", stems, flags) as handle:
        return _with_results(stems, handle)


def light(stems: Any, /, sensors: Any = None, **flags: Any) -> Any:
    """Is like compete, for the light on each crown: light(trees, latitude=50).

    Given a table of sensors, with x, y and height, it returns a copy of that with the light at each.
    """
    with _light(stems, sensors, flags) as handle:
        return _with_results(stems if sensors is None else sensors, handle)


def light_and_ground(stems: Any, /, sensors: Any = None, **flags: Any) -> tuple[Any, NDArray[np.float64], Extent]:
    """Is like light, and also returns the light on the ground as [row, column] from the south-west, and where that lies."""
    with _light(stems, sensors, flags | {"ground": "-"}) as handle:
        fields = Fields(handle)
        return _with_results(stems if sensors is None else sensors, handle), fields["ground"], fields.extent("ground")


def _light(stems: Any, sensors: Any, flags: dict[str, Any]) -> closing[Handle]:
    if sensors is None:
        return _measure("light", stems, flags)
    return closing(Handle("light_at", options({}, flags), c_table(columns_of(stems)), c_table(columns_of(sensors))))


def _measure(command: str, stems: Any, flags: dict[str, Any]) -> closing[Handle]:
    return closing(Handle("measure", command, options({}, flags), c_table(columns_of(stems))))


def _with_results(stems: Any, handle: Handle) -> Any:
    results = Table(handle, "results")
    if hasattr(stems, "assign"):
        return stems.assign(**{str(name): column.array for name, column in results.to_pandas().items()})
    return columns_of(stems) | columns_of(results)
