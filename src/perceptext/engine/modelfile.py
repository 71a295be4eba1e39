"""Read and write model files: named arrays and JSON settings in a safetensors container.

A file is data only. Its checksum catches damage, but anyone can make a checksum valid, so each
model also checks every value that it takes, through `ModelFile`, before a kernel sees it.
"""

import json
import os
import zlib
from array import array
from collections.abc import Mapping
from typing import Any
lazy import ctypes

import safetensors

from perceptext.engine.files import StrPath, replacing
from perceptext.errors import ModelFileError

# The version of a kind covers its layout. From 2 on, a model's file says what its features are.
VERSIONS = {
    "tagger": 2,
    "classifier": 2,
    "multi-label classifier": 2,
    "annotator": 2,  # As the taggers within it have.
    "perceptron": 1,
    "averaged perceptron": 1,
    "checkpoint": 1,
    "word lists": 1,
    "word vectors": 1,
}
MAX_LABELS = 4096
_COMMANDS = {
    "tagger": "tag",
    "annotator": "annotate",
    "classifier": "classify",
    "multi-label classifier": "classify",
}
_SETTINGS = "perceptext"
_REMEDY = "Restore it from a backup or train it again."
_TYPES = {
    "B": ("uint8", "U8"),
    "b": ("int8", "I8"),
    "h": ("int16", "I16"),
    "i": ("int32", "I32"),
    "I": ("uint32", "U32"),
    "q": ("int64", "I64"),
    "Q": ("uint64", "U64"),
    "f": ("float32", "F32"),
    "d": ("float64", "F64"),
}
_CODES = {stored: code for code, (_, stored) in _TYPES.items()}

type Contents = tuple[dict[str, Any], dict[str, Any]]  # Settings and arrays.


def pack(kind: str, settings: Mapping[str, Any], arrays: Mapping[str, Any]) -> bytes:
    """Return the bytes of a model file. The same contents give the same bytes."""
    text = json.dumps({"kind": kind, "version": VERSIONS[kind], **settings}, sort_keys=True)
    views = {name: memoryview(values) for name, values in arrays.items()}
    views[_SETTINGS] = memoryview(bytearray(text, "ascii"))
    views["checksum"] = memoryview(array("I", [_checksum(views)]))
    specs = {
        name: safetensors.TensorSpec(
            dtype=_TYPES[view.format][0],
            shape=[len(view)],
            data_ptr=ctypes.addressof((ctypes.c_char * view.nbytes).from_buffer(view)),
            data_len=view.nbytes,
        )
        for name, view in views.items()
    }
    return safetensors.serialize(specs)


def nested(parts: Mapping[str, Contents]) -> Contents:
    """Return the contents of a file, or of a part of one, that has these parts."""
    return {name: settings for name, (settings, _) in parts.items()}, {
        f"{name}/{key}": values for name in parts for key, values in parts[name][1].items()
    }


def save(path: StrPath, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def load(path: StrPath, kind: str | None = None) -> ModelFile:
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            if not _looks_like_ours(file.peek(9)):  # Before reading what may be a huge corpus.
                raise _foreign(name)
            return ModelFile(file.read(), name, kind)
    except OSError as error:
        raise ModelFileError(f"Cannot read {name}: {error.strerror}. Check the path.") from error


class ModelFile:
    """The contents of a file whose checksum, kind and version are right."""

    def __init__(self, data: bytes, name: str, kind: str | None = None) -> None:
        self.name = name
        self._arrays = _arrays(data, name)
        if _SETTINGS not in self._arrays:
            raise _foreign(name)
        checksum = self._arrays.pop("checksum", memoryview(b""))
        self.checksum = _checksum(self._arrays)
        self.require(checksum.tolist() == [self.checksum], "the checksum")
        try:
            self._settings = json.loads(self._arrays[_SETTINGS].tobytes())
        except ValueError, RecursionError:
            self._settings = None
        self.require(isinstance(self._settings, dict), "the settings")
        self.kind = self.setting("kind", str)
        self.version = self.setting("version", int)
        self.understand(self.version <= VERSIONS.get(self.kind, 0))
        self.require(self.version > 0, "the version")
        self.expect(kind or self.kind)

    def expect(self, kind: str) -> None:
        if kind != self.kind:
            use = f", or use `perceptext {_COMMANDS[self.kind]}`" if self.kind in _COMMANDS else ""
            if kind.endswith("classifier") and self.kind.endswith("classifier"):
                use = f", or use {self.kind.title().replace('-', '').replace(' ', '')}.load"
            raise ModelFileError(
                f"{self.name} holds a model of the kind '{self.kind}', not '{kind}'. "
                f"Name another file{use}."
            )

    def __contains__(self, name: str) -> bool:
        return name in self._arrays or name in self._settings

    def part(self, name: str) -> ModelFile:
        """Return one of the `nested` parts, to be read as a file is."""
        part = object.__new__(ModelFile)
        vars(part).update(vars(self), _settings=self.setting(name, dict))
        inner = [key for key in self._arrays if key.startswith(f"{name}/")]
        part._arrays = {key[len(name) + 1 :]: self._arrays[key] for key in inner}
        return part

    def require(self, condition: object, part: str) -> None:
        if not condition:
            raise ModelFileError(f"{self.name} is damaged: there is a fault in {part}. {_REMEDY}")

    def understand(self, condition: object) -> None:
        """Refuse a sound file that asks for something that this release lacks."""
        if not condition:
            raise ModelFileError(
                f"{self.name} is from a newer release. Upgrade Perceptext to use it."
            )

    def record(self, name: str, like: Mapping[str, object]) -> dict[str, Any]:
        """Return a setting that has the keys of `like`, with values of the same types."""
        values = self.setting(name, dict)
        self.understand(values.keys() <= like.keys())
        sound = all(type(values.get(key)) is type(like[key]) for key in like)
        self.require(sound, f"the setting {name!r}")
        return values

    def setting[T](self, name: str, kind: type[T], default: T | None = None) -> T:
        value = self._settings.get(name, default)
        self.require(type(value) is kind, f"the setting {name!r}")
        return value

    def distinct(self, name: str, *kinds: type) -> list[Any]:
        """Return a setting that lists different values of these types, such as the labels."""
        values = self.setting(name, list)
        sound = all(type(value) in kinds for value in values) and len(set(values)) == len(values)
        self.require(sound, f"the setting {name!r}")
        return values

    def array(self, name: str, code: str, length: int | None = None) -> Any:
        """Return a writable memoryview of the `struct` type `code`, and of `length` if given."""
        view = self._arrays.get(name)
        sound = view is not None and view.format == code and length in (None, len(view))
        self.require(sound, f"the array {name!r}")
        return view


def _looks_like_ours(start: bytes) -> bool:
    """A container opens with the 8-byte length of its JSON header, and ours are short."""
    return start[2:9] == b"\0\0\0\0\0\0{"


def _foreign(name: str) -> ModelFileError:
    return ModelFileError(
        f"{name} is not a Perceptext model, or is cut short. "
        "Name a file that `perceptext train` or `save` wrote."
    )


def _arrays(data: bytes, name: str) -> dict[str, memoryview]:
    try:
        tensors = safetensors.deserialize(data)  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise ModelFileError(f"{name} is cut short or damaged ({error}). {_REMEDY}") from None
    if any(tensor["dtype"] not in _CODES for _, tensor in tensors):
        raise _foreign(name)
    return {
        key: memoryview(tensor["data"]).cast(_CODES[tensor["dtype"]])  # type: ignore[call-overload]
        for key, tensor in tensors
    }


def _checksum(views: Mapping[str, memoryview]) -> int:
    checksum = 0
    for name, view in sorted(views.items()):
        checksum = zlib.crc32(f"{name} {view.format} {len(view)}".encode(), checksum)
        checksum = zlib.crc32(view, checksum)
    return checksum
