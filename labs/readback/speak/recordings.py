"""Audio that was made elsewhere, read as if it had been asked for."""

import soundfile

from readback.adapter import Prompt, Speech
from readback.audio import TooLongError, decode
from readback.config.systems.recordings import RecordingsSettings, Sidecar
from readback.errors import InputError
from readback.speak.caller import Attempt, Caller, no_speech


class RecordingsCaller(Caller[RecordingsSettings]):
    def measured_on(self, hardware: str) -> str:
        return f"wherever {self.system.name} was recorded"

    def timing(self, planned: str) -> str:
        return "reported"

    def attempts(self, prompt: Prompt, text_id: str) -> list[Attempt]:
        name = self.system.found.get(text_id)
        if not name:
            return [Attempt(no_speech(f"missing file: {text_id}.wav"), None)]
        recording = self.system.folder / name
        sidecar = Sidecar.of(recording)
        try:
            speech = Speech(*decode(recording), sidecar.tokens)
        except soundfile.LibsndfileError as error:
            speech = no_speech(f"{name} is not audio: {error.error_string}")
        except TooLongError as error:  # not the system's fault, so it is not charged to it
            raise InputError(f"{recording}: {error}; split it") from error
        except ValueError as error:
            speech = no_speech(f"{name}: {error}")
        return [Attempt(speech, sidecar.seconds, cap=sidecar.cap)]
