"""One POST to /v1/audio/speech."""

import re
import time
from contextlib import suppress

import requests
import soundfile
import urllib3

from readback.adapter import Prompt, Speech
from readback.audio import TooLongError, decode
from readback.config.systems.openai import OpenAISettings

_LARGEST_REPLY_MB = 512
_MOST_SAMPLES = _LARGEST_REPLY_MB * 2**20 // 2  # what that holds in 16 bits, uncompressed
_MAY_PASS = frozenset({408, 409, 425, 429, *range(500, 600)})
_QUOTED_CHARACTERS = 200


class ServerError(Exception):
    def __init__(
        self,
        reason: str,
        *,
        may_pass: bool = True,
        is_unreachable: bool = False,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(reason)
        self.may_pass, self.is_unreachable, self.retry_after = may_pass, is_unreachable, retry_after


class SpeechClient:
    def __init__(self, settings: OpenAISettings) -> None:
        self._settings, self._key = settings, settings.key()
        self._session = requests.Session()
        self._session.mount(
            settings.url, requests.adapters.HTTPAdapter(pool_maxsize=settings.concurrency)
        )
        self._session.auth = self._authorise  # which also keeps requests from using ~/.netrc

    def speak(self, prompt: Prompt) -> Speech:
        try:
            body = self._post(prompt)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise self._described(error) from None
        try:
            samples, rate = decode(body, _MOST_SAMPLES)
        except TooLongError as error:
            raise ServerError(f"audio {error}", may_pass=False) from None
        except (soundfile.SoundFileError, ValueError):
            reason = f"not audio: {self._quoted(body)}" if body else "an empty body"
            raise ServerError(reason) from None
        if not len(samples):
            raise ServerError("empty audio")
        return Speech(samples, rate)

    def _post(self, prompt: Prompt) -> bytes:
        settings = self._settings
        fields = {
            "model": settings.model,
            "voice": settings.voice[prompt.language],
            "input": prompt.text,
            "response_format": settings.response_format,
        }
        deadline = time.monotonic() + settings.timeout_seconds
        with self._session.post(
            settings.endpoint,
            json={**settings.extra, **fields},
            timeout=settings.timeout_seconds,
            stream=True,
            allow_redirects=False,  # the text and the key go only where the round says
        ) as response:
            body = bytearray()
            while chunk := response.raw.read1(2**20, decode_content=True):
                body += chunk
                if time.monotonic() > deadline:  # `timeout` alone never ends a slow trickle
                    raise requests.Timeout
                if len(body) > _LARGEST_REPLY_MB * 2**20:
                    raise ServerError(
                        f"a reply of more than {_LARGEST_REPLY_MB} MB", may_pass=False
                    )
        if response.status_code != 200:
            raise ServerError(
                f"HTTP {response.status_code} {self._quoted(bytes(body))}".strip(),
                may_pass=response.status_code in _MAY_PASS,
                retry_after=_retry_after(response.headers.get("Retry-After")),
            )
        return bytes(body)

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _described(self, error: Exception) -> ServerError:
        cause = error.args[0] if error.args else None
        if isinstance(cause, urllib3.exceptions.MaxRetryError):
            return ServerError(f"cannot connect: {cause.reason}", is_unreachable=True)
        if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
            return ServerError(f"no answer in {self._settings.timeout_seconds:g} s")
        return ServerError("the connection was dropped")

    def _quoted(self, body: bytes) -> str:
        """Servers echo a key that they refuse, whole or with its middle starred out."""
        words = body[: 10 * _QUOTED_CHARACTERS].decode(errors="replace").split()
        ends = (self._key[:6], self._key[-6:], "***") if self._key else ()
        hidden = ("[key]" if any(end in word for end in ends) else word for word in words)
        return " ".join(hidden)[:_QUOTED_CHARACTERS]


def _retry_after(header: str | None) -> float | None:
    """Seconds or an HTTP date. Some servers send fractions, which the standard does not have."""
    if header and re.fullmatch(r"\d+(\.\d+)?", header.strip()):
        return float(header)
    with suppress(urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(header or "")
    return None
