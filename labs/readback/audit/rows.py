"""The rows against the plan: all are there, pieces cover their text, stops follow tokens."""

from collections import Counter
from collections.abc import Iterable, Iterator

from readback.audit.attempts import attempt_faults
from readback.audit.blocks import block_faults
from readback.plan.frozen import PlannedOutput
from readback.plan.plan import Plan
from readback.speak.join import used_pieces
from readback.speak.stops import stop_of
from readback.store.records import Measurement, Request, Row, Score, Transcript
from readback.store.tables import Tables, by_output


def place(row: Row) -> str:
    """The table and the row, as a finding names them."""
    table = f"tables/{type(row).__name__.lower()}s.parquet: {row.key}"
    if isinstance(row, Request):
        return f"{table}, piece {row.piece}" + (f", attempt {row.attempt}" if row.attempt else "")
    if isinstance(row, Measurement):
        return f"{table}, measure {row.measure}, {row.quantity}"
    if isinstance(row, Transcript):
        return f"{table}, ASR {row.asr}"
    return f"{table}, ASR {row.asr}, rules {row.rules}" if isinstance(row, Score) else table


def check_planned_rows(plan: Plan, tables: Tables) -> Iterator[str]:
    outputs = list(plan.outputs())
    hearings = [
        f"{output.key}, ASR {asr.name}"
        for output in outputs
        for asr in plan.round.asrs.get(output.text.language, ())
    ]
    planned = {
        "outputs": [str(output.key) for output in outputs],
        "transcripts": hearings,
        "scores": [
            f"{hearing}, rules {rules}" for hearing in hearings for rules in plan.round.rules
        ],
    }
    for table, rows in planned.items():
        expected = [f"tables/{table}.parquet: {row}" for row in rows]
        yield from compare(expected, map(place, getattr(tables, table)))
    for row in (each for each in tables.transcripts if len(each.words) != len(each.word_spans)):
        yield f"{place(row)}: {len(row.words)} words, but {len(row.word_spans)} times"
    yield from compare(
        [f"tables/requests.parquet: {output.key}" for output in outputs],
        {f"tables/requests.parquet: {request.key}" for request in tables.requests if request.used},
    )


def compare(planned: list[str], found: Iterable[str]) -> Iterator[str]:
    counts = Counter(found)
    counts.subtract(planned)
    for row, surplus in counts.items():
        if surplus:
            yield f"{row}: {'planned but missing' if surplus < 0 else 'not planned, or repeated'}"


def check_requests(plan: Plan, tables: Tables) -> Iterator[str]:
    requests = by_output(tables.requests)
    outputs = {output.key: output for output in tables.outputs}
    for planned in plan.outputs():
        output, pieces = outputs[planned.key], used_pieces(requests[planned.key])
        if (output.language, output.role) != (planned.text.language, planned.role):
            yield f"{place(output)}: its language or role is not its text's"
        is_cut = planned.route.rule or any(each.cause != "plan" for each in requests[planned.key])
        expected = range(len(pieces) if is_cut else 1)
        is_in_order = [each.piece for each in pieces] == list(expected)
        if not is_in_order or "".join(each.text for each in pieces) != planned.text.text:
            yield f"tables/requests.parquet: {planned.key}: the pieces do not cover the text"
        if not _are_numbered_in_turn(requests[planned.key], len(pieces)):
            yield f"tables/requests.parquet: {planned.key}: an attempt is missing or repeated"
        else:
            for request, fault in attempt_faults(planned, requests[planned.key]):
                yield f"{place(request)}: {fault}"
        for request in requests[planned.key]:
            eos = plan.end_tokens[request.system]
            faults = (
                *_stop_faults(request, planned, eos),
                *block_faults(request, plan.strategy_of(planned.key)),
            )
            yield from (f"{place(request)}: {fault}" for fault in faults)


def _are_numbered_in_turn(requests: list[Request], pieces: int) -> bool:
    tried = Counter(request.piece for request in requests)
    expected = [(piece, attempt) for piece in range(pieces) for attempt in range(tried[piece])]
    return sorted((request.piece, request.attempt) for request in requests) == expected


def _stop_faults(request: Request, planned: PlannedOutput, eos: int | None) -> Iterator[str]:
    fell_back = planned.route.fallback and request.cause != "plan"
    tokens, cap = request.tokens, planned.fallback_cap if fell_back else planned.cap
    if cap and request.cap != cap:
        yield f"its cap is {request.cap} but the plan's is {cap}"
    cap = cap or request.cap  # a recording's sidecar gives its own
    if request.steps != (None if tokens is None else len(tokens)):
        yield f"{request.steps} steps, but {len(tokens or ())} tokens"
    if tokens and (eos in tokens[:-1] or (cap and len(tokens) > cap and not request.fault)):
        yield "its tokens go on past EOS or the cap"
    natural = planned.entrant.system.natural_stop
    follows = stop_of(
        natural=natural,
        tokens=tokens,
        eos=eos,
        cap=cap,
        samples=request.samples,
        fault=request.fault,
    )
    if (request.stop, request.reason) != follows:
        stored = _stop(request.stop, request.reason)
        yield f"its stop is {stored}, but its tokens and cap give {_stop(*follows)}"


def _stop(stop: str, reason: str | None) -> str:
    return f"{stop} ({reason})" if reason else stop
