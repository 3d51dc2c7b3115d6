"""The generate stage: every request of one system."""

from functools import cache

from readback.files import digest
from readback.machine import hardware
from readback.plan.frozen import PlannedOutput
from readback.plan.identity import load_planned
from readback.plan.plan import Plan
from readback.progress import track
from readback.speak.request import Call, has_raised, perform
from readback.speak.speaker import Speaker
from readback.store.content import Store
from readback.store.records import Request, Take
from readback.texts.language import Language
from readback.texts.segment import segment

_WARM_UP: dict[Language, str] = {"en": "This warms the model up.", "zh": "先让模型热身。"}
_WARM_UP_CAP = 32


def generate(plan: Plan, name: str, store: Store, threads: int) -> list[Request]:
    system, identity = plan.round.entrant(name).system, plan.system_identities[name]
    model, machine = (
        identity.key(),
        f"{hardware(system.device)}, {threads} CPU thread{'s' * (threads > 1)}",
    )
    made: dict[str, Take] = {}

    @cache  # and lazy: a round that the store can answer loads no model
    def speaker(language: Language) -> Speaker:
        loaded: Speaker = load_planned(system, identity, language, threads)
        loaded.speak(_WARM_UP[language], system.own_cap and _WARM_UP_CAP, 0)
        return loaded

    def take(call: Call) -> tuple[Take, bool]:
        key = digest([model, call])
        kept = store.recall(key, Take)
        # A round that checks reproduction must not be answered from the store.
        if found := made.get(key) or (None if plan.earlier else kept):
            return found, True
        made[key] = perform(call, system, speaker(call.language), store)
        if not kept and not has_raised(made[key]):
            store.remember(key, made[key])
        return made[key], False

    wanted = [
        (output, piece, text)
        for output in plan.outputs()
        if output.entrant.system.name == name
        for piece, text in enumerate(pieces_of(output))
    ]
    requests = []
    for output, piece, text in track(wanted, f"generate {name}"):
        seed = request_seed(output.seed, text) if system.samples else None
        found, reused = take(
            Call(
                text,
                output.text.language,
                output.cap,
                plan.end_tokens[name],
                seed,
                plan.round.timing,
                machine,
            )
        )
        requests.append(
            Request(
                **output.key._asdict(),
                **vars(found),
                piece=piece,
                attempt=0,
                used=True,
                reused=reused,
            )
        )
    return requests


def pieces_of(output: PlannedOutput) -> list[str]:
    text, route = output.text, output.route
    if not route.rule:
        return [text.text]
    return segment(text.text, text.language, route.rule, route.limit.get(text.language))


def request_seed(seed: int, text: str) -> int:
    """Each text draws its own random stream, and the same one under every route and cap."""
    return int(digest([seed, text])[:8], 16)  # 32 bits, which every library takes
