"""What the settings of rounds, systems and ASRs have in common."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from readback.hub import Source
from readback.texts.language import Language


def is_from_a_file(info: ValidationInfo) -> bool:
    """False when a plan is read back, whose paths are whole and may be another machine's."""
    return isinstance(info.context, Path)


def _beside_the_file(written: str | Path, info: ValidationInfo) -> Path:
    """A link keeps its own name, since its companions lie beside it and not beside its target."""
    path = Path(str(info.context)) / Path(written).expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _existing_file(path: Path, info: ValidationInfo) -> Path:
    if is_from_a_file(info):
        path = _beside_the_file(path, info)
        if not path.is_file():
            raise ValueError(f"no such file: {path}")
    return path


def path_or_name(pattern: str, example: str) -> AfterValidator:
    """A path beside the YAML file wins over a model on the hub."""

    def resolve(written: str, info: ValidationInfo) -> str:
        if not is_from_a_file(info):
            return written
        path = _beside_the_file(written, info)
        if path.exists():
            return str(path)
        if not re.fullmatch(pattern, written):
            raise ValueError(
                f"{path} does not exist, and {written!r} is not a name such as {example}"
            )
        return written

    return AfterValidator(resolve)


def _plain_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise ValueError(f"{name!r} may hold only letters, digits and . _ + -")
    return name


Name = Annotated[str, Field(max_length=64), AfterValidator(_plain_name)]
ExistingFile = Annotated[Path, AfterValidator(_existing_file)]
Device = Literal["cpu", "cuda"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ModelSettings(Settings):
    """A system or an ASR, as far as it can be known without loading it."""

    name: Name
    device: Device = "cpu"

    # Keys that say what a model is called or where it lies, and cannot change a result.
    _INCIDENTAL: ClassVar[tuple[str, ...]] = ("name",)

    @property
    @abstractmethod
    def adapter(self) -> str:
        """The module whose `load` makes the model."""

    @property
    @abstractmethod
    def libraries(self) -> tuple[str, ...]:
        """The distributions whose versions could change a result."""

    @property
    @abstractmethod
    def sources(self) -> dict[str, Source]:
        """The model's files, by the part that they play."""

    @abstractmethod
    def knows(self, language: Language) -> bool: ...

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        """Raise ValueError if the small files beside the weights show that this cannot work."""

    def decisive(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude=set(self._INCIDENTAL))
