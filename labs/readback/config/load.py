"""Reading a round file, whose list entries are names from config/ or inline mappings."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from readback.config.asrs import ASR_KINDS, AsrSettings
from readback.config.blocks import Blocks
from readback.config.document import Node, suggest
from readback.config.measures import MEASURE_KINDS, MeasureSettings
from readback.config.recipe import TaughtOscillaRecipe, read_recipe
from readback.config.round import CONTROL, Entrant, Limits, Round, Route, TextSet
from readback.config.settings import ModelSettings
from readback.config.systems.kinds import SYSTEM_KINDS
from readback.config.systems.recordings import RecordingsSettings
from readback.errors import InputError
from readback.shipped import CONFIG, shipped
from readback.texts.language import LANGUAGE_NAMES

_DEFAULTS = {
    "routes": ["whole"],
    "seeds": [1],
    "development": ["development-sentences", "development-chinese"],
    "asrs": {"en": ["whisper-base", "wav2vec2"], "zh": ["qwen3-asr", "whisper-small"]},
}
_TEXTUAL = ("id", "title", "showcases")  # where YAML would take 007 for the number 7
Named = TypeVar("Named", Route, AsrSettings, MeasureSettings, Entrant)
Kind = TypeVar("Kind", bound=ModelSettings)


def load_round(file: Path, results: Path) -> Round:
    root = Node.load(file)
    given = {key: replace(root, value=value) for key, value in _DEFAULTS.items()} | _keys(root, ())
    for key in ("texts", "systems"):
        if key not in given:
            raise root.error(f"a round needs `{key}`")

    fields = {"id": re.sub(r"[^\w.+-]+", "-", file.stem).strip(".+-")[:64]} | {
        key: node.as_written(key) if key in _TEXTUAL else node.value
        for key, node in given.items()
        if key not in _DEFAULTS
    }
    for key in ("texts", "development"):
        fields[key] = [_text_set(entry) for entry in given[key].entries()]
    fields["systems"] = entrants = _each_once(
        given["systems"], lambda entry: _entrant(entry, given)
    )
    fields["asrs"] = _asrs(given["asrs"])
    if "measures" in given:
        systems = [entrant.system.name for entrant in entrants]
        fields["measures"] = _each_once(given["measures"], lambda entry: _measure(entry, systems))
    if control := given.get("control"):
        fields["control"], people = _control(control, entrants)
        fields["systems"] = [*entrants, people]
    if limits := given.get("limits"):
        fields["limits"] = _limits(limits, entrants)
    if "analysis" in given:
        fields["analysis"] = given["analysis"].path()
    if earlier := given.get("reproduces"):
        fields["reproduces"] = (
            earlier.path() if earlier.path().is_dir() else results / str(earlier.value)
        ).resolve()
    round_ = root.validate(Round, fields)

    routes = {route.name for entrant in round_.systems for route in entrant.routes}
    if round_.baseline and round_.baseline not in routes:
        raise given["baseline"].error(
            f"the baseline is not a route of this round; {suggest(round_.baseline, routes)}"
        )
    return round_


def analysis_of(file: Path) -> Path | None:
    """A round's own rules, which are known even while files that it names are missing."""
    named = _keys(Node.load(file), ()).get("analysis")
    return named.path() if named else None


def named_asr(name: str) -> AsrSettings:
    known = _catalogue("asrs")
    if name not in known.value:
        raise InputError(f"{name!r} is not a named ASR; {suggest(name, known.value)}")
    return _of_its_kind(known[name], {"name": name, **known[name].value}, ASR_KINDS)


def named_asrs() -> list[AsrSettings]:
    return list(map(named_asr, _catalogue("asrs").value))


def _keys(root: Node, extending: tuple[Path, ...]) -> dict[str, Node]:
    """A file's keys, over those of the round that it extends. An empty key takes one away."""
    root.refuse_unknown(root.value, [*Round.model_fields, "routes", "seeds", "extends"])
    own = {key: root[key] for key in root.value}
    inherited = {}
    if base := own.pop("extends", None):
        file = base.path() if base.path().is_file() else shipped("rounds").get(str(base.value))
        if not file:
            raise base.error(
                f"{base.value!r} is not a file or a shipped round; "
                f"{suggest(str(base.value), shipped('rounds'))}"
            )
        if file in extending:
            raise base.error("these rounds extend each other in a circle")
        inherited = _keys(Node.load(file), (*extending, file))
        inherited.pop("id", None)
    return {key: node for key, node in (inherited | own).items() if node.value is not None}


def _text_set(entry: Node) -> TextSet:
    if isinstance(entry.value, Mapping):
        return entry.validate(TextSet, entry.value)
    name, known = str(entry.value), _catalogue("texts")
    if name in known.value:
        return known[name].validate(TextSet, known[name].value)
    if not Path(name).suffix:
        raise entry.error(
            f"{name!r} is not a file or a named text set; {suggest(name, known.value)}"
        )
    return entry.validate(TextSet, {"file": name})


def _entrant(entry: Node, given: dict[str, Node]) -> Entrant:
    fields = _fields(entry, "systems")
    if "recipe" in fields:
        fields |= {"recipe": _recipe(entry), "weights": None}
    routes, seeds = (entry[key] if key in fields else given[key] for key in ("routes", "seeds"))
    system = _of_its_kind(
        entry, {k: v for k, v in fields.items() if k not in Entrant.model_fields}, SYSTEM_KINDS
    )
    own_routes = _each_once(routes, lambda route: route.validate(Route, _fields(route, "routes")))
    for route in own_routes:
        if (route.rule or route.fallback) and not system.takes_pieces:
            raise routes.error(
                f"{system.name} cannot be sent the pieces of {route.name}; "
                "give it `routes: [whole]`"
            )
        if (route.cap or route.fallback or route.retries) and system.own_cap is None:
            raise routes.error(
                f"{system.name} cannot be capped as {route.name} asks; give it `routes: [whole]`"
            )
        if route.blocks != Blocks() and not system.block_frames:
            raise routes.error(
                f"{system.name} is not a block flow model, as {route.name} needs; "
                "give it `routes: [whole]`"
            )
        if (route.blocks.size or 0) > (system.block_frames or 0):
            raise routes.error(
                f"{system.name} solves at most {system.block_frames} frames at a time, "
                f"and {route.name} asks for {route.blocks.size}"
            )
    entrant = {"system": system, "routes": own_routes, "seeds": seeds.value}
    seeds.validate(Entrant, entrant)  # they may be the round's, and stand on another line
    return entry.validate(Entrant, entrant | {"first": fields.get("first")})


def _control(node: Node, entrants: list[Entrant]) -> tuple[list[TextSet], Entrant]:
    if not isinstance(node.value, Mapping) or node.value.keys() != {"texts", "folder"}:
        raise node.error("write `control: {texts: <what is said>, folder: <the recordings>}`")
    if any(each.system.name.casefold() == CONTROL for each in entrants):
        raise node.error(f"the control is the system {CONTROL!r}; give the other a new name")
    system = node.validate(RecordingsSettings, {"name": CONTROL, "folder": node.value["folder"]})
    people = Entrant(system=system, routes=(Route(name="whole"),), seeds=(1,))
    return [_text_set(entry) for entry in node["texts"].entries()], people


def _limits(node: Node, entrants: list[Entrant]) -> Limits:
    """A limit that applied to nothing would let every release through."""
    if not isinstance(node.value, Mapping):
        raise node.error("write limits as `key: value`, such as `{complete: 0.95}`")
    limits = node.validate(Limits, node.value)
    if not limits.stated():
        raise node.error("state a limit, such as `complete: 0.95`")
    systems = {each.system.name: each for each in entrants}
    for name in set(limits.systems or ()) - systems.keys():
        raise node.error(f"{name!r} is not a system of this round; {suggest(name, systems)}")
    routes = {route.name for name in limits.systems or systems for route in systems[name].routes}
    for name in set(limits.routes or ()) - routes:
        raise node.error(f"{name!r} is not a route of those systems; {suggest(name, routes)}")
    return limits


def _recipe(entry: Node) -> TaughtOscillaRecipe:
    node = entry["recipe"]
    if "weights" in entry.value:
        raise node.error("give `weights` or a `recipe`, and not both")
    if not isinstance(node.value, Mapping):
        is_file = node.path().is_file()
        node = Node.load(node.path()) if is_file else replace(node, value={"extends": node.value})
    if not isinstance(recipe := read_recipe(node), TaughtOscillaRecipe):
        raise entry["recipe"].error(
            "a round trains only OscillaTTS from teachers' `voices`; "
            "run `readback train` on this recipe, and give the `weights`"
        )
    return recipe


def _measure(entry: Node, systems: list[str]) -> MeasureSettings:
    fields = _fields(entry, "measures")
    if fields.get("kind") == "dtw" and not fields.get("against"):
        raise entry.error(
            "it needs a reading of the same text: "
            f"write {{name: {fields['name']}, against: <one of the round's systems>}}"
        )
    measure = _of_its_kind(entry, fields, MEASURE_KINDS)
    if measure.against and measure.against not in systems:
        hint = suggest(measure.against, systems)
        raise entry.error(f"{measure.against!r} is not a system of this round; {hint}")
    return measure


def _asrs(node: Node) -> dict[str, list[AsrSettings]]:
    is_by_language = isinstance(node.value, Mapping) and not {"name", "kind"} & node.value.keys()
    lists = (
        {key: node[key] for key in node.value}
        if is_by_language
        else dict.fromkeys(LANGUAGE_NAMES, node)
    )
    asrs = {
        language: _each_once(
            entries, lambda entry: _of_its_kind(entry, _fields(entry, "asrs"), ASR_KINDS)
        )
        for language, entries in lists.items()
    }
    named: dict[str, AsrSettings] = {}
    for asr in (asr for listed in asrs.values() for asr in listed):
        if named.setdefault(asr.name, asr) != asr:
            raise node.error(f"two different ASRs are named {asr.name!r}; rename one")
    return asrs


def _fields(entry: Node, kind: str) -> dict[str, Any]:
    """An entry's own keys, over those of the named entry that it is, or is `like`."""
    fields = dict(entry.value) if isinstance(entry.value, Mapping) else {"name": str(entry.value)}
    if "name" not in fields:
        raise entry.error("this entry needs a `name`")
    known = _catalogue(kind).value
    must_be_known = "like" in fields or not isinstance(entry.value, Mapping)
    base = str(fields.pop("like", fields["name"]))
    if must_be_known and base not in known:
        raise entry.error(f"{base!r} is not among the named {kind}; {suggest(base, known)}")
    inherited = dict(known.get(base, {}))
    if fields.keys() & {"weights", "euler_steps"}:
        inherited.pop("threshold", None)  # it was calibrated for the named entry's own
    if "weights" in inherited:
        inherited["weights"] = CONFIG / inherited["weights"]
    return fields if fields.get("kind") not in (None, inherited.get("kind")) else inherited | fields


def _of_its_kind(entry: Node, fields: dict[str, Any], kinds: Mapping[str, type[Kind]]) -> Kind:
    kind = str(fields.get("kind", ""))
    if kind not in kinds:
        fault = f"unknown kind {kind!r}" if kind else f"{fields['name']} needs a `kind`"
        raise entry.error(f"{fault}; {suggest(kind, kinds)}")
    return entry.validate(kinds[kind], fields)


def _each_once(node: Node, build: Callable[[Node], Named]) -> list[Named]:
    built: dict[str, Named] = {}
    for entry in node.entries():
        value = build(entry)
        name = value.system.name if isinstance(value, Entrant) else value.name
        if name.casefold() in built:
            raise entry.error(f"{name!r} is listed twice; give one another `name`")
        built[name.casefold()] = value
    return list(built.values())


@cache
def _catalogue(kind: str) -> Node:
    return Node.load(CONFIG / f"{kind}.yaml")
