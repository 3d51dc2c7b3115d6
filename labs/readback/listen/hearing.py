"""One audio file through one ASR."""

from readback.adapter import ASR_RATE, Heard
from readback.audio import Audio
from readback.config.asrs import AsrSettings
from readback.listen.loops import LOOP
from readback.store.records import Hearing
from readback.worker.process import OnDemand
from readback.worker.runtime import runtime_of


class Recogniser:
    def __init__(self, asr: AsrSettings, weights: str, threads: int) -> None:
        self._worker = OnDemand(asr, weights, threads)
        self._can_loop = asr.can_loop
        self.runtime = runtime_of(asr)

    def hear(self, audio: Audio, language: str) -> Hearing:
        samples = audio.floats(ASR_RATE)
        heard = Heard("", 0.0)
        if len(samples):
            heard = Heard(**self._worker.ask({"language": language}, samples))
        edges = [round(each, 2) for each in (*heard.call_starts, heard.seconds)]
        words = [
            each for each in heard.words or [(heard.text, 0, heard.seconds)] if each[0].strip()
        ]
        return Hearing(
            text=heard.text.strip(),
            heard_seconds=round(heard.seconds, 3),
            hit_cap=bool(heard.capped_calls),
            capped_calls=list(heard.capped_calls),
            capped_spans=[(edges[call], edges[call + 1]) for call in heard.capped_calls],
            words=[word.strip() for word, _, _ in words],
            word_spans=[(round(start, 2), round(end, 2)) for _, start, end in words],
            looped=self._can_loop and bool(LOOP.search(heard.text)),
            **self.runtime._asdict(),
        )

    def close(self) -> None:
        self._worker.close()
