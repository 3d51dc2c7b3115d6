"""A YAML file that can say on which line a fault is."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from readback.errors import InputError
from readback.inputs import read_text
from readback.shipped import shipped

Model = TypeVar("Model", bound=BaseModel)

_LARGEST_MB = 1


@dataclass(frozen=True)
class Node:
    """A value in a YAML file, with its place."""

    value: Any
    file: Path
    line: int = 1

    @classmethod
    def load(cls, file: Path) -> Self:
        try:
            root = cls(YAML().load(read_text(file, _LARGEST_MB)), file)
        except MarkedYAMLError as error:
            raise cls(None, file, error.problem_mark.line + 1).error(
                f"not valid YAML: {error.problem}"
            ) from error
        except (YAMLError, RecursionError, ValueError) as error:
            raise cls(None, file).error(f"not valid YAML: {error}") from error
        if not isinstance(root.value, Mapping):
            raise root.error("write the file as `key: value` lines")
        return root

    def __getitem__(self, key: str | int) -> Self:
        places = getattr(getattr(self.value, "lc", None), "data", None) or {}
        line = places[key][0] + 1 if key in places else self.line
        return replace(self, value=self.value[key], line=line)

    def entries(self) -> list[Self]:
        """A list's entries; a lone value stands for a list of one."""
        if not isinstance(self.value, list):
            return [self]
        if not self.value:
            raise self.error("the list is empty; name at least one")
        return [self[index] for index in range(len(self.value))]

    def as_written(self, key: str) -> Any:
        """The value of one of its file's top keys, with every scalar as text."""
        return YAML(typ="base").load(read_text(self.file)).get(key, self.value)

    def path(self) -> Path:
        """The value as a path from this file's folder."""
        return (self.file.parent / Path(str(self.value)).expanduser()).resolve()

    def error(self, message: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {message}")

    def refuse_unknown(self, keys: Iterable[str], known: Collection[str]) -> None:
        for key in keys:
            if key not in known:
                raise self._at((key,)).error(f"unknown key {key!r}; {suggest(str(key), known)}")

    def validate(self, model: type[Model], fields: Mapping[str, Any]) -> Model:
        """Relative paths among the fields are taken from this file's folder."""
        self.refuse_unknown(fields, model.model_fields)
        try:
            return model.model_validate(dict(fields), context=self.file.resolve().parent)
        except ValidationError as error:
            fault = error.errors()[0]
            message = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "string_type":
                message += "; put it in quotes"
            key = f"{fault['loc'][0]}: " if fault["loc"] else ""
            if fault["type"] == "extra_forbidden":
                message = f"unknown key {fault['loc'][-1]!r}"
            raise self._at(fault["loc"]).error(key + message) from error

    def _at(self, keys: Iterable[str | int]) -> Self:
        node = self
        for key in keys:
            if isinstance(node.value, Mapping) and key in node.value:
                node = node[key]
        return node


def suggest(written: str, known: Iterable[str]) -> str:
    names = list(known)
    close = difflib.get_close_matches(written.lower(), names, n=1, cutoff=0.75)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names)}"


def locate(name: str, kind: str) -> Path:
    """A file's path, or the name of one in config/<kind>/."""
    if Path(name).is_file():
        return Path(name)
    known = shipped(kind)
    if name not in known:
        raise InputError(
            f"{name}: no such file, and not one of the shipped {kind}; {suggest(name, known)}"
        )
    return known[name]
