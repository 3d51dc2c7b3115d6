"""A user's own class."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from readback.config.settings import ExistingFolder, OwnFields
from readback.config.systems.base import Cap, NaturalStop, UnhashedSettings
from readback.texts.language import Language


class OwnClassSettings(UnhashedSettings):
    model: str = Field(pattern=r"^[\w.]+:\w+$")  # module:Class
    folder: ExistingFolder = Field(Path(), validate_default=True)  # where it runs and is imported
    options: OwnFields = Field({})
    languages: tuple[Language, ...] = ("en",)
    clones: bool = False

    @property
    def takes_references(self) -> bool:
        return self.clones

    def knows(self, language: Language) -> bool:
        return language in self.languages

    def files(self) -> dict[str, list[Path]]:
        """The class's own module, so that editing it needs no new revision."""
        module = self.folder.joinpath(*self.model.partition(":")[0].split("."))
        return {
            "module": [
                file
                for file in (module.with_suffix(".py"), module / "__init__.py")
                if file.exists()
            ]
        }


class PythonSettings(OwnClassSettings):
    kind: Literal["python"] = "python"
    eos_token: int | None = None
    cap: Cap | None = None

    adapter: ClassVar = "readback.speak.python"
    libraries: ClassVar = ("numpy",)
    _LOCATIONS = ("folder", "languages")

    @model_validator(mode="after")
    def _steps_have_an_end_and_a_cap(self) -> Self:
        if (self.eos_token is None) != (self.cap is None):
            raise ValueError("give both `eos_token` and `cap`, or neither")
        return self

    @property
    def natural_stop(self) -> NaturalStop:
        return "UNKNOWN" if self.eos_token is None else "EOS"

    @property
    def own_cap(self) -> int | None:
        return self.cap

    def end_token(self) -> int | None:
        return self.eos_token
