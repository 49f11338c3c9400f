"""Replaces pybind11's lists of signatures with one sentence that names the invalid argument."""

from __future__ import annotations

import functools
import operator
import os
import re
from collections.abc import Callable
from typing import Any

from . import _core

# pybind11 2 writes `Optional[int]` where 3 writes `typing.SupportsInt | ... | None`.
_PARAMETER_PATTERN = re.compile(r"(\w+): (Optional\[)?([\w.]+)([\w. |]* None)?")
_TYPE_CHECKS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "int": ("a whole number in range", lambda value: abs(operator.index(value)) < 2**31),
    "str": ("a string", lambda value: isinstance(value, str)),
    "bool": ("True or False", lambda value: hasattr(value, "__bool__")),
    "os.PathLike": ("a path", lambda value: isinstance(value, (str, bytes, os.PathLike))),
}
_TYPE_CHECKS["typing.SupportsInt"] = _TYPE_CHECKS["int"]


def _describe_type_error(message: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    """Describes how the arguments violate the first signature in pybind11's `message`."""
    parameters = [
        match for match in _PARAMETER_PATTERN.findall(message.splitlines()[1]) if match[0] != "self"
    ]
    names = [name for name, *_ in parameters]
    arguments = dict(zip(names, args, strict=False)) | keywords
    for name, optional, type_name, or_none in parameters:
        if name not in arguments or type_name not in _TYPE_CHECKS:
            continue
        if arguments[name] is None and (optional or or_none):
            continue
        expected, is_valid = _TYPE_CHECKS[type_name]
        try:
            if is_valid(arguments[name]):
                continue
        except TypeError:
            pass
        return f"needs {expected} for {name}, not {arguments[name]!r:.40}"
    actual = [type(value).__name__ for value in args] + [f"{name}=..." for name in keywords]
    return f"takes ({', '.join(names)}), and cannot take ({', '.join(actual)})"


def _wrap_function(function: Callable[..., Any], owner: type | None) -> Callable[..., Any]:
    name = owner.__name__ if owner and function.__name__ == "__init__" else function.__name__

    @functools.wraps(function)
    def wrapper(*args: object, **keywords: object) -> object:
        try:
            return function(*args, **keywords)
        except TypeError as error:
            if not re.match(r"\w+\(\): incompatible \w+ arguments", str(error)):
                raise
            description = _describe_type_error(str(error), args[1:] if owner else args, keywords)
            raise TypeError(f"{name} {description}") from None

    # Process pools pickle a function by its module and qualified name.
    wrapper.__module__ = _core.__name__
    wrapper.__qualname__ = f"{owner.__name__}.{function.__name__}" if owner else name
    return wrapper


def install_type_error_wrappers() -> None:
    """Wraps each of the binding's functions and methods."""
    for name, member in list(vars(_core).items()):
        if isinstance(member, type) and not issubclass(member, Exception):
            for key, method in list(vars(member).items()):
                is_public = not key.startswith("_") or key in (
                    "__init__",
                    "__getitem__",
                    "__setitem__",
                )
                if is_public and type(method).__name__ == "instancemethod":
                    setattr(member, key, _wrap_function(getattr(member, key), member))
        elif type(member) is type(len):
            setattr(_core, name, _wrap_function(member, None))


install_type_error_wrappers()
