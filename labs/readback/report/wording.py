"""Findings and cautions in words, for the page and the terminal alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from readback.config.asrs import AsrSettings
from readback.store.records import Finding, FindingKind, Standing
from readback.texts.language import LANGUAGE_NAMES, Language

if TYPE_CHECKING:
    from readback.store.summary_files import Summary

KIND_NAMES: dict[FindingKind, str] = {
    "missing_start": "missing start",
    "missing_end": "missing end",
    "skipped": "skipped",
    "repeated": "repeated",
    "extra_speech": "extra speech",
    "wrong_words": "wrong words",
    "short_error": "short error",
    "wordless_sound": "sound without words",
    "quiet_tail": "quiet tail",
    "quiet_gap": "quiet gap",
    "clipping": "clipping",
    "asr_loop": "the ASR's own loop",
    "asr_cap": "the ASR hit its own cap",
    "asr_invention": "the ASR's own invention",
}
_LONGEST_QUOTE = 90
_ONE_PLACE_SECONDS = 1.0
_CONVINCING_BOUND = 0.8


class Told(NamedTuple):
    """The findings of one kind at one place."""

    kind: FindingKind
    standing: Standing
    words: str
    asrs: list[str]
    piece: int
    start: float
    end: float

    @property
    def when(self) -> str:
        start, end = f"{self.start:.1f}", f"{self.end:.1f}"
        return f"{start} s" if start == end else f"{start}–{end} s"


def tell(findings: Iterable[Finding]) -> list[Told]:
    """In order of time. Where ASRs agree, the earliest one's words stand for all."""
    told: list[Told] = []
    lasts: dict[tuple[int, FindingKind], int] = {}
    for finding in sorted(findings, key=lambda each: each.start_seconds):
        asrs, end = [finding.asr] if finding.asr else [], finding.end_seconds
        index = lasts.get((finding.incident, finding.kind))
        if index is not None and finding.start_seconds <= told[index].end + _ONE_PLACE_SECONDS:
            last = told[index]
            if not last.words or finding.asr not in last.asrs:
                told[index] = last._replace(
                    asrs=sorted({*last.asrs, *asrs}), end=max(last.end, end)
                )
                continue
        lasts[finding.incident, finding.kind] = len(told)
        place = finding.piece, finding.start_seconds, end
        told.append(Told(finding.kind, finding.standing, _words(finding), asrs, *place))
    return told


def _words(finding: Finding) -> str:
    expected, heard = (f"“{shortened(each)}”" for each in (finding.expected, finding.heard))
    if finding.kind in ("short_error", "wrong_words"):
        if finding.expected and finding.heard:
            return f"{expected} heard as {heard}"
        return f"{heard} added" if finding.heard else f"{expected} lost"
    if finding.kind == "asr_cap":
        return ""
    return heard if finding.heard else expected if finding.expected else ""


def shortened(text: str, length: int = _LONGEST_QUOTE) -> str:
    """On one line, with both of its ends."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length // 2]} … {text[-length // 2 :]}"


def one_family(asrs: Mapping[Language, Sequence[AsrSettings]]) -> list[str]:
    return [
        f"{LANGUAGE_NAMES[language]} was heard by one family of ASR "
        f"({', '.join(asr.name for asr in listed)}), so nothing independent checks its errors."
        for language, listed in asrs.items()
        if len({asr.kind for asr in listed}) == 1
    ]


def too_few_texts(shares: "Summary") -> list[str]:
    """For the smallest clean sweep, if it is too small to mean much."""
    sweeps = (row for row in shares if row["outcome"] == "complete" and row["share"] == 1)
    row = min(sweeps, key=lambda row: row["texts"], default=None)
    if not row or row["low"] >= _CONVINCING_BOUND:
        return []
    return [
        "{count} of {texts} proves little: with so few texts, the true share that is complete "
        "could be as low as {low:.0%}.".format_map(row)
    ]


def missed_limits(limits: "Summary") -> list[str]:
    return [
        f"{row['system']}/{row['route']} ({row['language']}): {row['limit']}"
        + (f" under {row['asr']}" if row["asr"] else "")
        + (" is not known" if row["value"] is None else f" is {row['value']:.4g}")
        + f", and the limit is {row['allowed']:g}"
        for row in limits
        if not row["met"]
    ]
