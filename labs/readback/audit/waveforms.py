"""The audio against the rows: hashes, sample counts, joins and tails."""

from collections.abc import Iterator, Mapping

import numpy as np
import soundfile

from readback.audio import Audio, concatenate
from readback.audit.rows import place
from readback.plan.plan import Plan
from readback.progress import track
from readback.speak.join import used_pieces
from readback.store.folder import RoundFolder
from readback.store.records import Output, Request
from readback.store.tables import Tables, by_output

_HEARD_WITHIN_SECONDS = 0.05  # resampling and Whisper's frames round the length


def check_waveforms(
    plan: Plan, tables: Tables, folder: RoundFolder, hashes: Mapping[str, str]
) -> Iterator[str]:
    findings: list[str] = []

    def read(row: Request | Output) -> Audio | None:
        """Only files found inside the folder are ever opened."""
        if row.wav not in hashes:
            findings.append(f"{place(row)}: {row.wav} is missing")
            return None
        if hashes[row.wav] != row.sha256:
            findings.append(f"{place(row)}: {row.wav} does not have the row's hash")
        try:
            audio = Audio.read(folder.root / row.wav)
        except soundfile.SoundFileError:
            findings.append(f"{place(row)}: {row.wav} cannot be read as audio")
            return None
        if (audio.samples.shape, audio.rate) != ((row.samples,), row.sample_rate):
            found = f"{audio.samples.size} samples at {audio.rate} Hz"
            findings.append(
                f"{place(row)}: {row.wav} has {found}, not {row.samples} at {row.sample_rate}"
            )
            return None
        return audio

    requests, transcripts = by_output(tables.requests), by_output(tables.transcripts)
    gaps = {planned.key: planned.route.gap_ms for planned in plan.outputs()}
    for output in track(tables.outputs, "audit"):
        whole = read(output)
        pieces = [read(request) for request in used_pieces(requests[output.key])]
        sound = [piece for piece in pieces if piece]
        if whole and len(sound) == len(pieces):
            if not np.array_equal(concatenate(sound, gaps[output.key]).samples, whole.samples):
                findings.append(f"{place(output)}: {output.wav} is not its pieces joined")
            if (tail := whole.tail_seconds()) != output.tail_seconds:
                findings.append(f"{place(output)}: tail_seconds is not {tail}, as in {output.wav}")
        seconds = output.samples / output.sample_rate
        findings += [
            f"{place(each)}: heard {each.heard_seconds} s of {seconds:.3f} s"
            for each in transcripts[output.key]
            if abs(each.heard_seconds - seconds) > _HEARD_WITHIN_SECONDS
        ]
    for request in tables.requests:
        if not request.used:
            read(request)
    return iter(findings)
