"""Which of a round's outputs a test plays, and beside which."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from readback.audio import Audio, decode_file
from readback.errors import InputError
from readback.files import file_sha256
from readback.plan.plan import Plan
from readback.rating.clips import anchor
from readback.rating.key import ANCHOR, HIDDEN_REFERENCE
from readback.rating.scales import TestKind
from readback.store.sealed import Sealed
from readback.texts.text import Text

Sound = Callable[[], Audio]  # read only when its clip is written

_MOST_IN_A_MUSHRA = 10  # with the hidden reference and the anchor, ITU-R BS.1534's twelve


class Trial(NamedTuple):
    text: Text
    sounds: dict[str, Sound]  # by condition
    reference: Sound | None = None


class Conditions:
    """Each system under each route, at its first seed."""

    def __init__(self, sealed: Sealed, language: str | None) -> None:
        self._sealed, self._language = sealed, language
        self.plan = Plan.load(sealed.intact(sealed.folder.plan))
        self.seeds = {
            f"{entrant.system.name}/{route.name}": entrant.seeds[0]
            for entrant in self.plan.round.compared()
            for route in entrant.routes
        }
        self._outputs = {
            (name, output.text_id): output
            for output in sealed.tables().outputs
            if output.seed == self.seeds.get(name := f"{output.system}/{output.route}")
        }
        self.rate = max(output.sample_rate for output in self._outputs.values())

    def named(self, names: Sequence[str]) -> list[str]:
        found = []
        for name in names:
            if not (
                alike := [each for each in self.seeds if name in (each, each.partition("/")[0])]
            ):
                raise InputError(
                    f"{name!r} is not in this round; choose from {', '.join(self.seeds)}"
                )
            found += alike
        return list(dict.fromkeys(found))

    def texts_of(self, names: Sequence[str]) -> list[Text]:
        """The main texts that all of them speak."""
        return [
            text
            for text in self.plan.texts
            if text.role == "main"
            and self._language in (None, text.language)
            and all((name, text.id) in self._outputs for name in names)
        ]

    def sound(self, name: str, text: Text) -> Sound:
        wav = self._sealed.folder.root / self._outputs[name, text.id].wav
        return partial(Audio.read, self._sealed.intact(wav))

    def voice_to_clone(self, text: Text) -> Sound:
        file = Path(text.reference_audio or "")
        if not file.is_file() or self.plan.references.get(str(file)) != file_sha256(file):
            raise InputError(
                f"{text.id} has no reference audio here as the round had it; "
                "name a system to compare with, as `--reference SYSTEM`"
            )
        return lambda: Audio.from_floats(*decode_file(file))


def trials(
    conditions: Conditions, test: TestKind, names: list[str], reference: str | None, most_texts: int
) -> Iterator[Trial]:
    _check(test, names, reference)
    spoken = conditions.texts_of([*names, reference] if reference else names)
    if not spoken:
        raise InputError("these systems have no main text in common to play")
    # Drawn by a fixed seed, so that nobody picks the texts after seeing results.
    for text in random.Random(0).sample(spoken, min(most_texts, len(spoken))):
        sounds = {name: conditions.sound(name, text) for name in names}
        if test == "mushra" and reference:
            true = conditions.sound(reference, text)
            sounds |= {HIDDEN_REFERENCE: true, ANCHOR: partial(_anchor, true)}
            yield Trial(text, sounds, true)
        elif test == "ab":
            yield from (
                Trial(text, {each: sounds[each] for each in (names[0], name)}) for name in names[1:]
            )
        else:
            voice = _voice(conditions, reference, text, spoken) if test == "similarity" else None
            yield from (Trial(text, {name: sounds[name]}, voice) for name in names)


def _anchor(reference: Sound) -> Audio:
    return anchor(reference())


def _voice(conditions: Conditions, reference: str | None, text: Text, spoken: list[Text]) -> Sound:
    """The reference system reads another text if it can, so that the words are no guide."""
    if not reference:
        return conditions.voice_to_clone(text)
    alike = [each for each in spoken if each.language == text.language]
    return conditions.sound(reference, alike[alike.index(text) - 1])


def _check(test: TestKind, names: list[str], reference: str | None) -> None:
    if test == "mushra" and not reference:
        raise InputError("MUSHRA needs a reading to compare with; name it as `--reference SYSTEM`")
    if test in ("mos", "ab") and reference:
        raise InputError("only mushra and similarity take a `--reference`")
    if len(names) < (fewest := 2 if test == "ab" else 1):
        raise InputError(f"{test} needs at least {fewest} of the round's systems or routes to rate")
    if test == "mushra" and len(names) > _MOST_IN_A_MUSHRA:
        raise InputError(f"MUSHRA takes at most {_MOST_IN_A_MUSHRA}; choose them with `--systems`")
