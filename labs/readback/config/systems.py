"""The kinds of system, and what each can do."""

import glob
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field
from safetensors import SafetensorError, safe_open

from readback.config.settings import ExistingFile, ModelSettings, path_or_name
from readback.hub import Source
from readback.texts.language import Language

HIGHEST_CAP = 4096
TEACHER_VOICE = "en_US-ljspeech-medium"

Cap = Annotated[int, Field(ge=1, le=HIGHEST_CAP, strict=True)]
PiperVoice = Annotated[
    str, path_or_name(r"[a-z]+_[A-Z]+-\w+-(x_low|low|medium|high)", TEACHER_VOICE)
]


def local_file(path: Path, *companions: str) -> Source:
    return Source(
        str(path.parent), tuple(glob.escape(path.name) + suffix for suffix in ("", *companions))
    )


def piper_voice(voice: str) -> Source:
    if Path(voice).is_absolute():
        return local_file(Path(voice), ".json")
    locale, speaker, quality = voice.split("-")
    file = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return Source("rhasspy/piper-voices", (file, f"{file}.json"))


class SystemSettings(ModelSettings):
    # How its requests end when nothing goes wrong.
    natural_stop: ClassVar[Literal["EOS", "FIXED_LENGTH", "UNKNOWN"]]

    @property
    def own_cap(self) -> int | None:
        """The cap of a request whose route sets none."""
        return None

    @property
    def samples(self) -> bool:
        """Whether a seed changes what it says."""
        return True

    def end_token(self) -> int | None:
        """Its EOS, read from its files, so that the plan fixes it before any token is drawn."""
        return None


class TalkerSettings(SystemSettings):
    kind: Literal["talker"] = "talker"
    weights: ExistingFile
    decoder: PiperVoice = TEACHER_VOICE
    temperature: float = Field(0.7, ge=0)  # 0 is greedy
    cap: Cap = 2048

    natural_stop = "EOS"
    _INCIDENTAL = ("name", "weights", "decoder", "cap")

    @property
    def adapter(self) -> str:
        return "readback.speak.talker"

    @property
    def libraries(self) -> tuple[str, ...]:
        return ("torch", "onnxruntime", "piper-tts", "numpy")

    @property
    def sources(self) -> dict[str, Source]:
        return {"weights": local_file(self.weights), "decoder": piper_voice(self.decoder)}

    @property
    def own_cap(self) -> int:
        return self.cap

    @property
    def samples(self) -> bool:
        return self.temperature > 0

    def knows(self, language: Language) -> bool:
        return language == "en"

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        self.end_token()

    def end_token(self) -> int:
        try:
            with safe_open(self.weights, "numpy") as file:
                return json.loads(file.metadata()["shape"])["codes"]
        except (SafetensorError, KeyError, TypeError) as error:
            raise ValueError(f"{self.weights} is not a talker's weights") from error


def _by_language(voice: Any) -> Any:
    if not isinstance(voice, str):
        return voice
    return {"zh" if Path(voice).name.startswith("zh_") else "en": voice}


class PiperSettings(SystemSettings):
    kind: Literal["piper"] = "piper"
    voice: Annotated[dict[Language, PiperVoice], BeforeValidator(_by_language)]
    device: Literal["cpu"] = "cpu"

    natural_stop = "FIXED_LENGTH"
    _INCIDENTAL = ("name", "voice")

    @property
    def adapter(self) -> str:
        return "readback.speak.piper"

    @property
    def libraries(self) -> tuple[str, ...]:
        return ("onnxruntime", "piper-tts", "numpy")

    @property
    def sources(self) -> dict[str, Source]:
        return {language: piper_voice(voice) for language, voice in self.voice.items()}

    def knows(self, language: Language) -> bool:
        return language in self.voice

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        for language in languages:
            description = Path(f"{files[language]}.json")
            if not description.exists():
                raise ValueError(f"{description} is missing; a Piper voice needs it")
            voice = json.loads(description.read_bytes())
            if voice.get("phoneme_type", "espeak") != "espeak":
                raise ValueError(f"{self.voice[language]} does not use espeak-ng phonemes")
            if (family := voice.get("language", {}).get("family", language)) != language:
                raise ValueError(f"{self.voice[language]} speaks {family}, not {language}")


System = Annotated[TalkerSettings | PiperSettings, Field(discriminator="kind")]
SYSTEM_KINDS: dict[str, type[SystemSettings]] = {"talker": TalkerSettings, "piper": PiperSettings}
