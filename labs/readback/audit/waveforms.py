"""The audio against the rows: hashes, sample counts, joins, pauses and clipping."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import soundfile

from readback.audio import Audio, concatenate
from readback.audit.rows import place
from readback.plan.plan import Plan
from readback.progress import track
from readback.speak.join import used_pieces
from readback.store.folder import RoundFolder
from readback.store.records import Output, Request, Sound, Transcript, wav_path
from readback.store.tables import Tables, by_output
from readback.waveform import inspect

_HEARD_WITHIN_SECONDS = 0.05  # resampling and Whisper's frames round the length


def check_waveforms(
    plan: Plan, tables: Tables, folder: RoundFolder, hashes: Mapping[str, str]
) -> Iterator[str]:
    requests, transcripts = by_output(tables.requests), by_output(tables.transcripts)
    gaps = {planned.key: planned.route.gap_ms for planned in plan.outputs()}
    for output in track(tables.outputs, "audit"):
        yield from _check_hearing(output, transcripts[output.key])
        rows: list[Request | Output] = [output, *requests[output.key]]
        # Only files that were found inside the folder are ever opened.
        audio = {
            wav: _read(folder.root / wav) for wav in {row.wav for row in rows} if wav in hashes
        }
        faults = [
            f"{place(row)}: {row.wav} {fault}"
            for row in rows
            for fault in _faults(row, hashes.get(row.wav), audio.get(row.wav))
        ]
        yield from faults
        if not faults and (whole := audio[output.wav]):
            pieces = [
                piece for each in used_pieces(requests[output.key]) if (piece := audio[each.wav])
            ]
            joined = concatenate(pieces, gaps[output.key])
            if joined.rate != whole.rate or not np.array_equal(joined.samples, whole.samples):
                yield f"{place(output)}: {output.wav} is not its pieces joined"
            for column, value in vars(inspect(whole)).items():
                if getattr(output, column) != value:
                    yield f"{place(output)}: {column} is not {value}, as in {output.wav}"


def _read(path: Path) -> Audio | None:
    try:
        # Any other format could unpack to far more than its size.
        return Audio.read(path) if soundfile.info(path).format == "WAV" else None
    except soundfile.SoundFileError:
        return None


def _faults(row: Sound, sha256: str | None, audio: Audio | None) -> Iterator[str]:
    if not sha256:
        yield "is missing"
        return
    if sha256 != row.sha256:
        yield "does not have the row's hash"
    if row.wav != wav_path(row.sha256):  # a report links to it
        yield "is not named by the row's hash"
    if not audio:
        yield "cannot be read as audio"
    elif (audio.samples.shape, audio.rate) != ((row.samples,), row.sample_rate):
        found = f"{audio.samples.size} samples at {audio.rate} Hz"
        yield f"has {found}, not {row.samples} at {row.sample_rate}"


def _check_hearing(output: Output, transcripts: list[Transcript]) -> Iterator[str]:
    seconds = output.seconds
    for transcript in transcripts:
        if abs(transcript.heard_seconds - seconds) > _HEARD_WITHIN_SECONDS:
            yield f"{place(transcript)}: heard {transcript.heard_seconds} s of {seconds:.3f} s"
