"""The Basic Model Interface of CSDMS, version 2.0, as its specification gives it for Python."""

import ctypes
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import call, decode, library, when_collected

# The functions of the C struct, in their order.
_FUNCTIONS = """
    initialize update update_until finalize
    get_component_name get_input_item_count get_output_item_count get_input_var_names get_output_var_names
    get_var_grid get_var_type get_var_units get_var_itemsize get_var_nbytes get_var_location
    get_current_time get_start_time get_end_time get_time_units get_time_step
    get_value get_value_ptr get_value_at_indices set_value set_value_at_indices
    get_grid_rank get_grid_size get_grid_type get_grid_shape get_grid_spacing get_grid_origin get_grid_x get_grid_y get_grid_z
    get_grid_node_count get_grid_edge_count get_grid_face_count
    get_grid_edge_nodes get_grid_face_edges get_grid_face_nodes get_grid_nodes_per_face
"""
_LONGEST_TEXT = 2048


class _Struct(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), *((name, ctypes.CFUNCTYPE(ctypes.c_int)) for name in _FUNCTIONS.split()))


class _Model:
    """Is finalised with its last reference, since the arrays of get_value_ptr lie in its memory."""

    def __init__(self) -> None:
        self.struct = _Struct()
        library().register_bmi_weald(ctypes.byref(self.struct))
        when_collected(self, self.struct.finalize, ctypes.byref(self.struct))


def _address(array: NDArray[Any]) -> ctypes.c_void_p:
    return array.ctypes.data_as(ctypes.c_void_p)


def _indices(inds: NDArray[Any]) -> NDArray[np.intc]:
    whole = np.ravel(inds).astype(np.int64, casting="same_kind")
    return np.clip(whole, -1, np.iinfo(np.intc).max).astype(np.intc)  # what an int cannot hold stays out of range


class WealdBmi:
    """Any of Weald's models. Its variables are its fields and the measures of its summary, and all are float64."""

    def __init__(self) -> None:
        self._model = _Model()

    def _call(self, function: str, *arguments: Any) -> None:
        call(getattr(self._model.struct, function), ctypes.byref(self._model.struct), *arguments)

    def _int(self, function: str, *arguments: Any) -> int:
        answer = ctypes.c_int()
        self._call(function, *arguments, ctypes.byref(answer))
        return answer.value

    def _float(self, function: str) -> float:
        answer = ctypes.c_double()
        self._call(function, ctypes.byref(answer))
        return answer.value

    def _text(self, function: str, *arguments: Any) -> str:
        answer = ctypes.create_string_buffer(_LONGEST_TEXT)
        self._call(function, *arguments, answer)
        return decode(answer.value)

    def _names(self, function: str, count: int) -> tuple[str, ...]:
        names = [ctypes.create_string_buffer(_LONGEST_TEXT) for _ in range(count)]
        self._call(function, (ctypes.c_void_p * count)(*map(ctypes.addressof, names)))
        return tuple(decode(name.value) for name in names)

    def _fill(self, function: str, of: str | int, to: NDArray[Any], size: int, dtype: Any = np.float64) -> NDArray[Any]:
        """The library writes to an array of ours, so that the host's may be of any type and layout."""
        values = np.empty(size, dtype)
        self._call(function, of if isinstance(of, str) else int(of), _address(values))
        to[...] = values.reshape(to.shape)
        return to

    def _size(self, name: str) -> int:
        return self.get_var_nbytes(name) // self.get_var_itemsize(name)

    def initialize(self, config_file: str) -> None:
        """Takes a scenario's file, or the name of a built-in one."""
        self._call("initialize", os.fspath(config_file or ""))

    def update(self) -> None:
        self._call("update")

    def update_until(self, time: float) -> None:
        self._call("update_until", ctypes.c_double(time))

    def finalize(self) -> None:
        self._model = _Model()

    def get_component_name(self) -> str:
        return self._text("get_component_name")

    def get_input_item_count(self) -> int:
        return self._int("get_input_item_count")

    def get_output_item_count(self) -> int:
        return self._int("get_output_item_count")

    def get_input_var_names(self) -> tuple[str, ...]:
        return self._names("get_input_var_names", self.get_input_item_count())

    def get_output_var_names(self) -> tuple[str, ...]:
        return self._names("get_output_var_names", self.get_output_item_count())

    def get_var_grid(self, name: str) -> int:
        return self._int("get_var_grid", name)

    def get_var_type(self, name: str) -> str:
        return np.dtype(self._text("get_var_type", name)).name

    def get_var_units(self, name: str) -> str:
        return self._text("get_var_units", name)

    def get_var_itemsize(self, name: str) -> int:
        return self._int("get_var_itemsize", name)

    def get_var_nbytes(self, name: str) -> int:
        return self._int("get_var_nbytes", name)

    def get_var_location(self, name: str) -> str:
        return self._text("get_var_location", name)

    def get_current_time(self) -> float:
        return self._float("get_current_time")

    def get_start_time(self) -> float:
        return self._float("get_start_time")

    def get_end_time(self) -> float:
        return self._float("get_end_time")

    def get_time_units(self) -> str:
        return self._text("get_time_units")

    def get_time_step(self) -> float:
        return self._float("get_time_step")

    def get_value(self, name: str, dest: NDArray[Any]) -> NDArray[Any]:
        return self._fill("get_value", name, dest, self._size(name))

    def get_value_ptr(self, name: str) -> NDArray[Any]:
        """The array follows the model. What is written to that of an input reaches the model, and the others are read-only."""
        address = ctypes.c_void_p()
        self._call("get_value_ptr", name, ctypes.byref(address))
        memory: Any = (ctypes.c_double * self._size(name)).from_address(address.value or 0)
        memory.owner = self._model
        values = np.frombuffer(memory, np.float64)
        values.flags.writeable = name in self.get_input_var_names()
        return values

    def get_value_at_indices(self, name: str, dest: NDArray[Any], inds: NDArray[Any]) -> NDArray[Any]:
        indices = _indices(inds)
        values = np.empty(indices.size)
        self._call("get_value_at_indices", name, _address(values), _address(indices), indices.size)
        dest[...] = values.reshape(dest.shape)
        return dest

    def set_value(self, name: str, src: NDArray[Any]) -> None:
        self._call("set_value", name, _address(np.array(src, np.float64, order="C").reshape(self._size(name))))

    def set_value_at_indices(self, name: str, inds: NDArray[Any], src: NDArray[Any]) -> None:
        indices = _indices(inds)
        values = np.array(src, np.float64, order="C").reshape(indices.size)
        self._call("set_value_at_indices", name, _address(indices), indices.size, _address(values))

    def get_grid_rank(self, grid: int) -> int:
        return self._int("get_grid_rank", int(grid))

    def get_grid_size(self, grid: int) -> int:
        return self._int("get_grid_size", int(grid))

    def get_grid_type(self, grid: int) -> str:
        return self._text("get_grid_type", int(grid))

    def get_grid_shape(self, grid: int, shape: NDArray[Any]) -> NDArray[Any]:
        return self._fill("get_grid_shape", grid, shape, self.get_grid_rank(grid), np.intc)

    def get_grid_spacing(self, grid: int, spacing: NDArray[Any]) -> NDArray[Any]:
        return self._fill("get_grid_spacing", grid, spacing, self.get_grid_rank(grid))

    def get_grid_origin(self, grid: int, origin: NDArray[Any]) -> NDArray[Any]:
        return self._fill("get_grid_origin", grid, origin, self.get_grid_rank(grid))

    def _nodes_along(self, grid: int, axis: int) -> int:
        shape = self.get_grid_shape(grid, np.empty(self.get_grid_rank(grid), int))
        return int(shape[axis]) if shape.size else 0

    def get_grid_x(self, grid: int, x: NDArray[Any]) -> NDArray[Any]:
        return self._fill("get_grid_x", grid, x, self._nodes_along(grid, 1))

    def get_grid_y(self, grid: int, y: NDArray[Any]) -> NDArray[Any]:
        return self._fill("get_grid_y", grid, y, self._nodes_along(grid, 0))

    def get_grid_node_count(self, grid: int) -> int:
        return self._int("get_grid_node_count", int(grid))

    # No grid has a third dimension or is unstructured, and the specification has such functions raise this.

    def get_grid_z(self, grid: int, z: NDArray[Any]) -> NDArray[Any]:
        raise NotImplementedError("get_grid_z")

    def get_grid_edge_count(self, grid: int) -> int:
        raise NotImplementedError("get_grid_edge_count")

    def get_grid_face_count(self, grid: int) -> int:
        raise NotImplementedError("get_grid_face_count")

    def get_grid_edge_nodes(self, grid: int, edge_nodes: NDArray[Any]) -> NDArray[Any]:
        raise NotImplementedError("get_grid_edge_nodes")

    def get_grid_face_edges(self, grid: int, face_edges: NDArray[Any]) -> NDArray[Any]:
        raise NotImplementedError("get_grid_face_edges")

    def get_grid_face_nodes(self, grid: int, face_nodes: NDArray[Any]) -> NDArray[Any]:
        raise NotImplementedError("get_grid_face_nodes")

    def get_grid_nodes_per_face(self, grid: int, nodes_per_face: NDArray[Any]) -> NDArray[Any]:
        raise NotImplementedError("get_grid_nodes_per_face")
