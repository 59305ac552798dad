"""Running models."""

import operator
import os
from collections.abc import Mapping
from typing import Any

from ._columns import c_table, columns_of
from ._fields import Fields
from ._library import Handle
from ._options import options
from ._tables import Table

Path = str | os.PathLike[str]


class Model:
    """A running model, from open or load. Close it, or use it in a with statement."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self.fields = Fields(handle)

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the model. The arrays that it gave stay valid."""
        with self._handle.lock:
            self._handle.close()

    def step(self, steps: int = 1) -> None:
        """Takes steps, but none once the model has an ending. Ctrl-C stops it between two of them."""
        self._handle.call("step", max(min(operator.index(steps), 2**62), -(2**62)))

    def save(self, path: Path) -> None:
        """Writes the state to a file, for load or the command's --from."""
        self._handle.call("save", os.fspath(path))

    def digest(self) -> str:
        """The digest that the command prints, which covers the whole state."""
        return self._handle.about("digest")

    @property
    def steps(self) -> int:
        """How many steps have been taken."""
        return int(self._handle.about("step"))

    @property
    def ending(self) -> str:
        """Why the model has come to an end of its own. It is empty until then."""
        return self._handle.about("ending")

    @property
    def scenario(self) -> str:
        """All the settings, as the text of a scenario file."""
        return self._handle.about("scenario")

    @property
    def summary(self) -> dict[str, float]:
        """This step's row of summary.csv."""
        with self._handle.lock:
            table = self.table("summary")
            return {name: float(table[name][0]) for name in table}

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return self._handle.about("tables").splitlines()

    def table(self, name: str) -> Table:
        """A table, such as grazers."""
        return Table(self._handle, name)

    @property
    def plants(self) -> Table:
        """The model's first table."""
        return self.table(self.tables[0])


def open(
    scenario: Path = "",
    /,
    *,
    stems: Any = None,
    threads: int | None = None,
    backend: str | None = None,
    flags: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Model:
    """Starts a built-in scenario, or that of a TOML file.

    Settings are the scenario's keys, as in plants=4100 or world={"torus": False}. stems is a data frame with the first plants,
    whose own ids are then in the table stem_map. flags has any others of weald run, as in {"dbh_unit": "cm"}.
    """
    given = options(settings, {"threads": threads, "backend": backend, **(flags or {})})
    return Model(Handle("open", os.fspath(scenario), given, None if stems is None else c_table(columns_of(stems))))


def load(
    path: Path,
    /,
    *,
    threads: int | None = None,
    backend: str | None = None,
    flags: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Model:
    """Takes up a saved state, or the folder of a run. With settings, it branches as weald run --from does."""
    return Model(Handle("load", os.fspath(path), options(settings, {"threads": threads, "backend": backend, **(flags or {})})))
