"""Spells settings and flags as the library's options, which have a line each."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def options(settings: Mapping[str, Any], flags: Mapping[str, Any]) -> str:
    lines = [*_setting_lines(settings), *_flag_lines(flags)]
    for line in lines:
        if "\n" in line:
            raise ValueError(f"an option cannot have a line break: {line!r}")
    return "\n".join(lines)


def _plain(value: Any) -> Any:
    """Turns numpy's arrays and numbers, ranges and paths into lists, numbers and text."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return value


def _toml(value: Any) -> str:
    value = _plain(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(str(key))} = {_toml(entry)}" for key, entry in value.items() if entry is not None) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))  # TOML takes a whole number for a float, but no float for a whole number
    if isinstance(value, int | float):
        return repr(value)
    raise TypeError(f"{value!r} is not a number, text, truth value, list or dict")


def _word(value: Any) -> str:
    value = _plain(value)
    return value if isinstance(value, str) else _toml(value)


def _setting_lines(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _setting_lines(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={'' if value is None else _word(value)}"


def _flag_lines(flags: Mapping[str, Any]) -> Iterator[str]:
    for name, given in flags.items():
        values = _plain(given)
        if isinstance(values, Mapping):
            values = [f"{key}={_word(value)}" for key, value in values.items()]
        for value in values if isinstance(values, list) else [values]:
            if value is not None:
                yield f"--{name.rstrip('_')}={_word(value)}"
