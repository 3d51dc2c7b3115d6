"""What the settings of rounds, systems and ASRs have in common."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, ValidationInfo

from readback.hub import Source
from readback.keys import keys_in
from readback.texts.language import Language


def is_from_a_file(info: ValidationInfo) -> bool:
    """False when a plan is read back, whose paths are whole and may be another machine's."""
    return isinstance(info.context, Path)


def _beside_the_file(written: str | Path, info: ValidationInfo) -> Path:
    """A link keeps its own name, since its companions lie beside it and not beside its target."""
    if not is_from_a_file(info):
        return Path(written)
    path = Path(str(info.context)) / Path(written).expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _existing_file(path: Path, info: ValidationInfo) -> Path:
    if is_from_a_file(info) and not (path := _beside_the_file(path, info)).is_file():
        raise ValueError(f"no such file: {path}")
    return path


def _existing_folder(path: Path, info: ValidationInfo) -> Path:
    if is_from_a_file(info) and not (path := _beside_the_file(path, info)).is_dir():
        raise ValueError(f"no such folder: {path}")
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


def _holding_no_key(fields: dict[str, JsonValue], info: ValidationInfo) -> dict[str, JsonValue]:
    if is_from_a_file(info) and (name := next(keys_in(fields), None)):
        raise ValueError(
            f"`{name}` would be sealed with the round; keep a key in an environment variable"
        )
    return fields


Name = Annotated[str, Field(max_length=64), AfterValidator(_plain_name)]
BesideTheFile = Annotated[Path, AfterValidator(_beside_the_file)]
ExistingFile = Annotated[Path, AfterValidator(_existing_file)]
ExistingFolder = Annotated[Path, AfterValidator(_existing_folder)]
HubModel = Annotated[str, path_or_name(r"\w[\w.-]*/\w[\w.-]*", "openai/whisper-base")]
OwnFields = Annotated[dict[str, JsonValue], AfterValidator(_holding_no_key)]
Device = Literal["cpu", "cuda"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ModelSettings(Settings):
    """A system or an ASR, as far as it can be known without loading it."""

    name: Name
    kind: str
    device: Device = "cpu"
    python: ExistingFile | None = None  # an interpreter that has its packages
    timeout_seconds: float = Field(600, gt=0, le=86_400)

    # In workflow/envs/, if its packages are not among Readback's own.
    environment: ClassVar[str | None] = None
    # Keys that say where a model lies, and cannot change a result.
    _LOCATIONS: ClassVar[tuple[str, ...]] = ()

    @property
    def adapter(self) -> str | None:
        """The module whose `load` makes the model in a worker; None if nothing is loaded."""
        return None

    def modules(self) -> list[str]:
        """Where the code starts that makes its results."""
        return [self.adapter] if self.adapter else []

    @property
    @abstractmethod
    def libraries(self) -> tuple[str, ...]:
        """The distributions whose versions could change a result."""

    @property
    def sources(self) -> dict[str, Source]:
        """Where the model's files come from, by the part that they play."""
        return {}

    @abstractmethod
    def knows(self, language: Language) -> bool: ...

    def fetch(self) -> dict[str, Path]:
        return {part: source.fetch() for part, source in self.sources.items()}

    def files(self) -> dict[str, list[Path]]:
        """Those of its files that are on this machine now."""
        return {part: source.files() for part, source in self.sources.items()}

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        """Raise ValueError if the small files beside the weights show that this cannot work."""

    def decisive(self) -> dict[str, Any]:
        return self.model_dump(
            mode="json", exclude={"name", "python", "timeout_seconds", *self._LOCATIONS}
        )


def by_kind(union: Any) -> dict[str, Any]:
    return {settings.model_fields["kind"].default: settings for settings in get_args(union)}
