"""Rounds too large to transcribe in a benchmark, spliced from clips that the ASRs have heard."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from material import recorded_round

from readback.audio import Audio, concatenate
from readback.listen.transcribe import hearing_key
from readback.plan.plan import Plan
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.store.records import Hearing
from readback.store.tables import Tables, by_output


def spliced_round(
    heard: RoundFolder, folder: Path, rng: random.Random, texts: int, clips_each: int
) -> Path:
    """Its transcripts are in the store under `folder`, so running it takes no ASR."""
    tables, earlier = Tables.read(heard), Plan.load(heard.plan)
    said, transcripts = (
        {each.id: each.text for each in earlier.texts},
        by_output(tables.transcripts),
    )
    clips = {each.key: Audio.read(heard.root / each.wav) for each in tables.outputs}
    store, keys = Store.of(folder), {name: hearing_key(earlier, name) for name in earlier.asrs()}

    def recordings() -> Iterator[tuple[str, Audio]]:
        for _ in range(texts):
            chosen = rng.sample(list(clips), clips_each)
            audio = concatenate([clips[each] for each in chosen], 0)
            sha256 = store.put(audio).sha256
            for parts in zip(*(transcripts[each] for each in chosen), strict=True):
                store.remember(keys[parts[0].asr](sha256, "en"), _joined(parts))
            yield " ".join(said[each.text_id] for each in chosen), audio

    return recorded_round(folder, recordings())


def _joined(parts: Sequence[Hearing]) -> Hearing:
    *starts, seconds = accumulate((each.heard_seconds for each in parts), initial=0.0)
    return Hearing(
        text=" ".join(each.text for each in parts),
        heard_seconds=seconds,
        hit_cap=False,
        capped_calls=[],
        capped_spans=[],
        words=[word for each in parts for word in each.words],
        word_spans=[
            (at + start, at + end)
            for at, each in zip(starts, parts, strict=True)
            for start, end in each.word_spans
        ],
        looped=False,
        hardware=parts[0].hardware,
        libraries=parts[0].libraries,
    )
