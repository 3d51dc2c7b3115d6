"""The freeze stage: a round file to a frozen round, or the reason that it cannot run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from readback.config.load import load_round
from readback.config.round import Entrant, Round
from readback.errors import InputError
from readback.files import digest
from readback.plan.frozen import Earlier, FrozenRound
from readback.plan.imports import deciding_files
from readback.plan.plan import Plan
from readback.plan.texts import freeze
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.store.manifest import hash_files, round_digest
from readback.store.sealed import Sealed
from readback.texts.language import LANGUAGE_NAMES, Language
from readback.texts.text import Text
from readback.worker.runtime import missing_for


def freeze_round(file: Path, results: Path) -> FrozenRound:
    return with_earlier(freeze_alone(file, results), file)


def freeze_alone(file: Path, results: Path) -> FrozenRound:
    """Without the round that it reproduces."""
    round_ = _with_weights_to_train(load_round(file, results), Store.of(results))
    texts = freeze(round_.texts)
    with _faults_of(file):
        return _narrowed(round_, texts)


def with_earlier(frozen: FrozenRound, file: Path) -> FrozenRound:
    with _faults_of(file):
        return frozen.model_copy(update={"earlier": _earlier(frozen.round, frozen.texts)})


@contextmanager
def _faults_of(file: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{file}: {error}") from error


def _with_weights_to_train(round_: Round, store: Store) -> Round:
    """Where each recipe's weights will lie, which changes with the code that trains them."""
    if not round_.trained():
        return round_
    folder = store.training(digest(hash_files(deciding_files("readback.train.oscillatts"))))
    placed = {
        name: system.model_copy(update={"weights": system.recipe.weights_in(folder)})
        for name, system in round_.trained().items()
        if system.recipe
    }
    systems = tuple(
        each.model_copy(update={"system": placed.get(each.system.name, each.system)})
        for each in round_.systems
    )
    return round_.model_copy(update={"systems": systems})


def check_machine(frozen: FrozenRound, *, runs_here: bool) -> None:
    """Everything that is missing at once, so that it takes one trip to mend."""
    needs = (missing_for(model, runs_here=runs_here) for model in frozen.models())
    if missing := [need for each in needs for need in each]:
        raise InputError(f"{frozen.round.id} cannot run here: {'; '.join(missing)}")


def _narrowed(round_: Round, listed: list[Text]) -> FrozenRound:
    """Without the texts, voices and ASRs that the round has no use for."""
    if unknown := set(round_.showcases) - {text.id for text in listed}:
        raise ValueError(f"the showcase {min(unknown)!r} is not a text's id")
    texts = [text for text in listed if text.language in round_.languages]
    if not texts:
        raise ValueError("no text is in the round's `languages`")
    if round_.limits.stated() and not all(
        any(text.role == "main" for text in texts[: each.first]) for each in round_.compared()
    ):
        raise ValueError("`limits` apply to main texts, and a system has only regression texts")
    examples = {text.language: text for text in reversed(texts)}
    for text in examples.values():
        _check_language(round_, text)
    development = _development(round_, set(examples))
    control = [text for text in freeze(round_.control) if text.language in examples]
    if round_.control and not control:
        raise ValueError("no `control` text is in the language of its texts")
    systems = (
        _for_texts(entrant, control if round_.is_control(entrant) else texts)
        for entrant in round_.systems
    )
    needed = {
        "systems": tuple(systems),
        "asrs": {language: asrs for language, asrs in round_.asrs.items() if language in examples},
    }
    return FrozenRound(
        round=round_.model_copy(update=needed),
        texts=tuple(texts),
        development=tuple(development),
        control=tuple(control),
        references=_references(round_, texts + development),
    )


def _development(round_: Round, languages: set[Language]) -> list[Text]:
    if not round_.calibrated():
        return []
    if texts := [text for text in freeze(round_.development) if text.language in languages]:
        return texts
    raise ValueError("no `development` text to calibrate on is in the language of its texts")


def _check_language(round_: Round, text: Text) -> None:
    language = f"{LANGUAGE_NAMES[text.language]}, the language of {text.id}"
    for entrant in round_.systems:
        if not entrant.system.knows(text.language):
            raise ValueError(f"{entrant.system.name} does not speak {language}")
    if not round_.asrs.get(text.language):
        raise ValueError(f"no ASR is listed for {language}")
    for asr in round_.asrs[text.language]:
        if not asr.knows(text.language):
            raise ValueError(
                f"{asr.name} does not hear {language}; "
                "list ASRs as `asrs: {en: [...], zh: [...]}`"
            )


def _for_texts(entrant: Entrant, texts: list[Text]) -> Entrant:
    try:
        return entrant.model_copy(update={"system": entrant.system.for_texts(texts)})
    except ValueError as error:
        raise ValueError(f"{entrant.system.name}: {error}") from error


def _references(round_: Round, texts: list[Text]) -> dict[str, str]:
    comparing = [each for each in round_.measures if each.takes_references and not each.against]
    if comparing and not any(text.reference_audio for text in texts):
        raise ValueError(
            f"{comparing[0].name} has no voice to compare with; "
            "give it `against: <a system>`, or give texts a `reference_audio`"
        )
    if not comparing and not any(entrant.system.takes_references for entrant in round_.systems):
        return {}
    for text in texts:
        if text.reference_audio and not text.reference_audio.is_file():
            raise ValueError(f"the reference audio of {text.id} is missing: {text.reference_audio}")
    return hash_files(
        {str(text.reference_audio): text.reference_audio for text in texts if text.reference_audio}
    )


def _earlier(round_: Round, texts: tuple[Text, ...]) -> Earlier | None:
    if not round_.reproduces:
        return None
    folder = RoundFolder(round_.reproduces)
    if not folder.manifest.exists():
        raise ValueError(
            f"it reproduces {folder.root}, which is not a sealed round; run that one first"
        )
    sealed = Sealed(folder.root)
    sealed.intact(folder.table("outputs"))
    plan = Plan.load(sealed.intact(folder.plan))
    routes = {
        now.system.name: {
            new.name: old.name for new in now.routes for old in then.routes if new.is_like(old)
        }
        for now in round_.systems
        for then in plan.round.systems
        if now.system.name == then.system.name and set(now.seeds) & set(then.seeds)
    }
    shared_texts = {text.id for text in texts} & {text.id for text in plan.texts}
    if not shared_texts or not any(routes.values()):
        raise ValueError(f"it has no text, system, route and seed in common with {folder.root}")
    return Earlier(digest=round_digest(folder), routes=routes)
