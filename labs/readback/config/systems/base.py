"""What planning needs to know of any system."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field

from readback.config.settings import ModelSettings
from readback.texts.language import LANGUAGE_NAMES, Language
from readback.texts.text import Text

HIGHEST_CAP = 4096

Cap = Annotated[int, Field(ge=1, le=HIGHEST_CAP, strict=True)]
NaturalStop = Literal["EOS", "FIXED_LENGTH", "UNKNOWN"]
Reuse = Literal["always", "to resume", "never"]

# A lone voice speaks them all.
EVERY_LANGUAGE = BeforeValidator(
    lambda voice: dict.fromkeys(LANGUAGE_NAMES, voice) if isinstance(voice, str) else voice
)


def by_language(*chinese_prefixes: str) -> BeforeValidator:
    """A lone voice stands for the language that its name shows."""

    def spread(voice: Any) -> Any:
        if not isinstance(voice, str):
            return voice
        return {"zh" if voice.rpartition("/")[2].startswith(chinese_prefixes) else "en": voice}

    return BeforeValidator(spread)


class SystemSettings(ModelSettings):
    caller: ClassVar[str] = "readback.speak.local:LocalCaller"  # what makes its requests
    batches: ClassVar[bool] = False  # whether its adapter is a BatchSpeaker

    @property
    def natural_stop(self) -> NaturalStop:
        """How its requests end when nothing goes wrong."""
        return "FIXED_LENGTH"

    @property
    def own_cap(self) -> int | None:
        """The cap of a request whose route sets none; None if it cannot be capped."""
        return None

    @property
    def block_frames(self) -> int | None:
        """The size of its blocks; None if it is not a block flow model."""
        return None

    @property
    def own_threshold(self) -> float | None:
        return None

    @property
    def samples(self) -> bool:
        """Whether a seed changes what it says."""
        return True

    @property
    def takes_pieces(self) -> bool:
        return True

    @property
    def takes_references(self) -> bool:
        return False

    @property
    def requests_at_once(self) -> int:
        return 1

    @property
    def reuse(self) -> Reuse:
        return "always"

    def modules(self) -> list[str]:
        return [*super().modules(), self.caller.partition(":")[0], "readback.speak.request"]

    def end_token(self) -> int | None:
        """Its EOS, read from its files, so that the plan fixes it before any token is drawn."""
        return None

    def for_texts(self, texts: Sequence[Text]) -> Self:
        """Itself, narrowed to a round's texts. Raises ValueError if it cannot serve them."""
        return self


class UnhashedSettings(SystemSettings):
    """A system whose weights Readback cannot hash."""

    revision: str | None = None  # states that they have not changed

    @property
    def reuse(self) -> Reuse:
        return "always" if self.revision else "to resume"


class VoicedSettings(SystemSettings):
    """A system with a voice for each language."""

    voice: dict[Language, str]

    def knows(self, language: Language) -> bool:
        return language in self.voice

    def for_texts(self, texts: Sequence[Text]) -> Self:
        needed = {text.language for text in texts}
        return self.model_copy(
            update={"voice": {key: voice for key, voice in self.voice.items() if key in needed}}
        )
