"""Writing files whole or not at all, and JSON whose numbers survive any parser."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from math import isfinite
from typing import Any, Union

from ..errors import InputError

Path = Union[str, "os.PathLike[str]"]
LARGEST_JSON = 2**30  # bytes


def write_whole(path: Path, text: str | Iterable[str]) -> None:
    """Write beside the file and rename, so that a failure leaves what was there before."""
    if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"cannot write {os.fspath(path)!r}: it does not name an ordinary file")
    target = os.path.realpath(path)
    partial = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(partial, "x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            if os.path.exists(target):
                os.chmod(partial, os.stat(target).st_mode)
            file.writelines([text] if isinstance(text, str) else text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.exists(partial):
            os.remove(partial)


def parse_json(text: str | bytes, source: str) -> Any:
    """A JSON document, or an error that says where it is damaged."""
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(f"{source} is nested too deeply to be one of our files") from None
    except ValueError as error:
        raise InputError(f"{source} is damaged or is not JSON: {error}") from None


def read_json(path: Path) -> Any:
    """A JSON file of bounded size."""
    return parse_json(read_bounded(path), os.fspath(path))


def read_bounded(path: Path) -> bytes:
    """A whole file, unless it is too large."""
    with open(path, "rb") as file:
        size, chunks = os.fstat(file.fileno()).st_size, []
        total = 0  # a pipe reports no size, so count as well
        while max(size, total) <= LARGEST_JSON and (chunk := file.read(2**24)):
            chunks.append(chunk)
            total += len(chunk)
    if max(size, total) > LARGEST_JSON:
        raise InputError(f"{os.fspath(path)} is larger than the limit of {LARGEST_JSON:,} bytes")
    return b"".join(chunks)


def portable(value: Any) -> Any:
    """The value with infinities and NaN, which JSON lacks, as text."""
    if isinstance(value, float):
        return value if isfinite(value) else json.dumps(value)
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [portable(item) for item in value]
    return value


def to_json(value: Any, indent: int | None = None) -> str:
    """Strict JSON, compact unless indented."""
    separators = None if indent else (",", ":")
    try:
        return json.dumps(value, indent=indent, separators=separators, allow_nan=False)
    except ValueError:
        return json.dumps(portable(value), indent=indent, separators=separators)
