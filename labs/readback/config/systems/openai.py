"""Any server that answers POST /v1/audio/speech."""

import os
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from readback.config.settings import OwnFields
from readback.config.systems.base import EVERY_LANGUAGE, UnhashedSettings, VoicedSettings
from readback.texts.language import Language
from readback.texts.text import Text

_PATH = "/audio/speech"


def _base_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("write an address such as http://127.0.0.1:8880/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError(
            "the address is sealed with the round, so put a key in `key_env` and not here"
        )
    return url.rstrip("/").removesuffix(_PATH)


class OpenAISettings(VoicedSettings, UnhashedSettings):
    kind: Literal["openai"] = "openai"
    url: Annotated[str, AfterValidator(_base_url)]
    model: str
    voice: Annotated[dict[Language, str], EVERY_LANGUAGE]
    response_format: Literal["wav", "flac", "mp3", "opus"] = "wav"
    extra: OwnFields = Field({})  # more fields for the request's body
    # In capitals, which also keeps a key that was pasted here by mistake out of the round.
    key_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    timeout_seconds: float = Field(120, gt=0, le=86_400)
    retries: int = Field(4, ge=0, le=20)
    concurrency: int = Field(1, ge=1, le=64)
    device: Literal["cpu"] = "cpu"
    python: None = None

    natural_stop: ClassVar = "UNKNOWN"
    libraries: ClassVar = ("soundfile",)
    caller = "readback.speak.server:ServerCaller"
    _LOCATIONS = ("key_env", "retries")

    @property
    def requests_at_once(self) -> int:
        return self.concurrency

    @property
    def endpoint(self) -> str:
        return self.url + _PATH

    def key(self) -> str:
        """OpenAI's key goes to OpenAI alone, unless `key_env` names it."""
        is_openai = self.url.startswith("https://api.openai.com/")
        variable = self.key_env or ("OPENAI_API_KEY" if is_openai else None)
        key = os.environ.get(variable, "").strip() if variable else ""
        if variable and not (key and key.isascii() and key.isprintable()):
            raise ValueError(f"set the environment variable {variable} to the server's key")
        return key

    def for_texts(self, texts: Sequence[Text]) -> Self:
        self.key()
        if taken := self.extra.keys() & {"model", "voice", "input", "response_format"}:
            raise ValueError(f"`extra` cannot set {', '.join(sorted(taken))}")
        return super().for_texts(texts)
