"""A test as a static folder, in which no name, order or date tells what a clip is."""

import random
import string
import tempfile
from collections.abc import Sequence
from pathlib import Path

from readback.errors import InputError
from readback.progress import track
from readback.rating.clips import levelled
from readback.rating.key import KEY_FILE, RATERS_FOLDER, Clip, Key
from readback.rating.scales import SCALES, TestKind
from readback.rating.trials import Conditions, Sound, trials
from readback.report.templates import render
from readback.store.manifest import round_digest
from readback.store.sealed import Sealed, outside_rounds

_SECRET = random.SystemRandom()


def write_test(
    round_: Path,
    test: TestKind,
    out: Path | None = None,
    *,
    systems: Sequence[str] = (),
    reference: str | None = None,
    texts: int = 20,
    language: str | None = None,
) -> Path:
    """Returns the test's folder. The first of `systems` is the baseline."""
    sealed, round_ = Sealed(round_), round_.resolve()
    out = outside_rounds(out or round_.with_name(f"{round_.name}-{test}")).resolve()
    if out.exists() and any(out.iterdir()):
        raise InputError(
            f"{out} is not empty, and ratings may need its key; choose another `--out`"
        )
    conditions = Conditions(sealed, language)
    reference = reference and conditions.named([reference])[0]
    names = conditions.named(systems) or [each for each in conditions.seeds if each != reference]
    chosen = list(trials(conditions, test, names, reference, texts))

    sounds: dict[str, Sound] = {}
    clips: dict[str, Clip] = {}
    pages = []
    for text, rated, true in _SECRET.sample(chosen, len(chosen)):
        named = {_name(): condition for condition in rated}
        sounds |= {name: rated[condition] for name, condition in named.items()}
        clips |= {
            name: Clip(text_id=text.id, language=text.language, condition=condition)
            for name, condition in named.items()
        }
        page = {"text": text.text, "language": text.language, "clips": sorted(named)}
        if true:
            page["reference"] = shown = _name()
            sounds[shown] = true
        pages.append(page)

    seeds = {name: conditions.seeds[name] for name in names}
    key = Key(test=test, round=round_digest(sealed.folder), seeds=seeds, clips=clips)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        built = Path(scratch, "test")
        (audio := built / RATERS_FOLDER / "audio").mkdir(parents=True)
        for name in track(sorted(sounds), "write clips"):
            (audio / f"{name}.wav").write_bytes(levelled(sounds[name](), conditions.rate).wav())
        shown_test = {"id": _name(), "kind": test, "trials": pages} | SCALES[test]._asdict()
        html = render("rating/test.html", test=shown_test)
        (built / RATERS_FOLDER / "index.html").write_text(html, "utf-8")
        (built / KEY_FILE).write_text(key.model_dump_json(indent=1), "utf-8")
        built.replace(out)
    return out


def _name() -> str:
    """Consonants alone, which no spreadsheet takes for a number or a date."""
    return "".join(_SECRET.choices(sorted(set(string.ascii_lowercase) - set("aeiouy")), k=12))
