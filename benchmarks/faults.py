"""How many planted faults a round flags, how many clean outputs, and how near its findings lie.

Thresholds are tuned on `development` alone. `test` has other voices and texts, and the people.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from planting import FAULTS, SMALLEST, Clean, by_telephone, joined, plant, word_starts

from readback.audio import Audio
from readback.plan.plan import Plan
from readback.shipped import HOME
from readback.store.folder import RoundFolder
from readback.store.tables import Tables
from readback.texts.language import Language
from readback.workflow.launch import run_round

# The first ASR of each language also times the words that are cut.
ASRS = {"en": ["wav2vec2", "whisper-base"], "zh": ["whisper-small", "whisper-base"]}
TEXTS = {
    ("development", "en"): ["development", "development-sentences"],
    ("development", "zh"): ["development-chinese", "sentences", "short-and-long"],
    ("test", "en"): ["heldout-paragraphs"],
    ("test", "zh"): ["long-chinese"],
}
VOICES = {
    ("development", "en"): ["en_US-john-medium", "oscillatts", "af_heart"],
    ("development", "zh"): ["zf_xiaoxiao", "zm_yunxi"],
    ("test", "en"): ["blockflow", "en_US-ljspeech-medium", "bm_george", "af_bella"],
    ("test", "zh"): ["zf_xiaobei", "zf_xiaoni", "zm_yunxia"],
}
_FAULTS_IN_A_TEST_OUTPUT = 2
_LONG_WORDS = 30
_MOST_CLEAN_FLAGGED, _NEAR_SECONDS = 0.02, 1.0


def run(name: str, out: Path, cores: int | None, **keys: Any) -> RoundFolder:
    file = out / f"{name}.yaml"
    file.write_text(json.dumps(keys | {"notebook": False}, default=str))
    if status := run_round(file, out, cores):
        sys.exit(status)
    return RoundFolder(out / name)


def system(voice: str, kokoro_voices: Path | None) -> dict[str, Any]:
    if voice == "blockflow":
        return {"name": voice}
    if voice == "oscillatts":
        return {
            "name": voice,
            "reference": HOME / "data" / "voices" / "john.flac",
            "routes": "segment",
        }
    if voice.startswith("en_"):
        return {"name": voice, "like": "piper", "voice": voice}
    return {"name": voice, "like": "kokoro", "voice": voice, "voices": kokoro_voices}


def clean_outputs(folder: RoundFolder, language: Language) -> Iterator[tuple[str, Clean]]:
    """Each voice's first three are joined, to cross Whisper's windows. Every third is degraded."""
    tables, plan = Tables.read(folder), Plan.load(folder.plan)
    texts = {each.key: each.text.text for each in plan.outputs()}
    heard = {each.key: each for each in tables.transcripts if each.asr == ASRS[language][0]}
    rng = np.random.default_rng(0)
    for voice in plan.system_identities:
        outputs = {
            each.text_id: Clean(
                texts[each.key],
                Audio.read(folder.root / each.wav),
                word_starts(texts[each.key], language, heard[each.key]),
            )
            for each in tables.outputs
            if each.system == voice
        }
        cleans = list(outputs.values())
        if voice == "human":
            passage = [clean for id_, clean in outputs.items() if id_.startswith("LJ")]
            yield from ((voice, each) for each in cleans + ([joined(passage)] if passage else []))
            continue
        if language == "en":  # a Chinese paragraph is longer than a window as it is
            cleans[:3] = [joined(cleans[:3])]
        for number, clean in enumerate(cleans):
            yield voice, by_telephone(clean, rng) if number % 3 == 2 else clean


def planted(clean_round: RoundFolder, language: Language, split: str, into: Path) -> pd.DataFrame:
    into.mkdir(exist_ok=True)
    rng, faults = np.random.default_rng(0), cycle(FAULTS)
    rows: list[dict[str, Any]] = []
    for voice, clean in clean_outputs(clean_round, language):
        words = len(clean.word_starts)
        count = len(FAULTS) if words >= _LONG_WORDS or voice == "human" else 1
        if split == "test" and voice != "human":
            count = _FAULTS_IN_A_TEST_OUTPUT
        for fault in ["clean", *islice(faults, count * (words >= 2 * SMALLEST[language]))]:
            audio, places = (
                (clean.audio, []) if fault == "clean" else plant(clean, fault, language, rng)
            )
            id_ = f"{len(rows):03}-{voice}-{fault}"
            (into / f"{id_}.wav").write_bytes(audio.wav())
            rows.append(
                {"id": id_, "text": clean.text, "voice": voice, "fault": fault, "places": places}
            )
    truth = pd.DataFrame(rows)
    truth[["id", "text"]].to_json(into / "texts.jsonl", orient="records", lines=True)
    return truth.set_index("id")


def results(truth: pd.DataFrame, outputs: pd.DataFrame, findings: pd.DataFrame) -> pd.DataFrame:
    """A finding is near if both its ends are. Those that are about nothing planted count too."""
    findings = findings[findings["standing"] != "minor"].join(truth["places"], on="text_id")
    findings["near"] = [
        any(max(abs(start - a), abs(end - b)) <= _NEAR_SECONDS for a, b in places)
        for start, end, places in findings[["start_seconds", "end_seconds", "places"]].to_numpy()
    ]
    placed = findings.groupby("text_id")["near"].agg(findings="size", near="sum")
    outcome = outputs.set_index("text_id")["outcome"]
    judged = truth.assign(outputs=1, flagged=outcome != "complete", disputed=outcome == "disputed")
    judged = judged.join(placed.reindex(truth.index, fill_value=0))
    judged["state"] = np.where(judged["fault"] == "clean", "clean", "faulty")
    counts = ["outputs", "flagged", "disputed", "findings", "near"]
    return pd.concat(
        [
            judged.assign(part="all").groupby(["state", "part"])[counts].sum(),
            judged[judged["state"] == "faulty"]
            .assign(part=judged["fault"])
            .groupby(["state", "part"])[counts]
            .sum(),
            judged.assign(part=judged["voice"]).groupby(["state", "part"])[counts].sum(),
        ]
    ).reset_index()


def plain_thresholds(truth: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """For each rate, the threshold that does best on these very outputs within the same bound."""
    scores = scores.assign(rate=scores[["s", "d", "i"]].sum(axis=1) / scores["n"])
    rates = scores.pivot(index=["rules", "text_id"], columns="asr", values="rate")
    rates = rates.assign(lower=rates.min(axis=1), mean=rates.mean(axis=1), higher=rates.max(axis=1))
    rows = []
    for rules in rates.index.unique("rules"):
        for name in rates:
            rate = rates[name][rules]
            clean = rate[truth["fault"] == "clean"].sort_values(ascending=False)
            above = clean.iloc[int(_MOST_CLEAN_FLAGGED * len(clean))]
            flagged = (rate > above).groupby(truth["fault"] == "clean").sum()
            counts = {"faulty_flagged": flagged[False], "clean_flagged": flagged[True]}
            rows.append({"rules": rules, "rate": name, "above": round(above, 4), **counts})
    return pd.DataFrame(rows).sort_values("faulty_flagged", ascending=False, kind="stable")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["development", "test"])
    parser.add_argument("language", choices=ASRS)
    parser.add_argument("--people", type=Path, help="recordings, with their transcripts.jsonl")
    parser.add_argument("--kokoro-voices", type=Path)
    parser.add_argument("--out", type=Path, default=Path("results/faults"))
    parser.add_argument("--cores", type=int)
    given = parser.parse_args()
    split, language, out = given.split, given.language, given.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    name, voices = f"{split}-{language}", given.kokoro_voices and given.kokoro_voices.resolve()
    people = given.people and given.people.resolve()
    clean = run(
        f"{name}-clean",
        out,
        given.cores,
        texts=TEXTS[split, language],
        languages=language,
        systems=[system(voice, voices) for voice in VOICES[split, language]],
        routes="packed" if language == "zh" else "whole",
        asrs=ASRS[language][:1],
        control=people and {"texts": people / "transcripts.jsonl", "folder": people},
    )
    audio = out / f"{name}-audio"
    truth = planted(clean, language, split, audio)
    recordings = {"name": "planted", "kind": "recordings", "folder": audio}
    folder = run(
        name,
        out,
        given.cores,
        texts=audio / "texts.jsonl",
        systems=[recordings],
        asrs=ASRS[language],
    )
    outputs, findings, scores = (
        pd.read_parquet(folder.table(each)) for each in ("outputs", "findings", "scores")
    )
    made = {"flagged": results(truth, outputs, findings), "plain": plain_thresholds(truth, scores)}
    for table, rows in made.items():
        rows.to_csv(out / f"{name}-{table}.csv", index=False)
        print(rows.to_string(index=False), end="\n\n")


if __name__ == "__main__":
    main()
