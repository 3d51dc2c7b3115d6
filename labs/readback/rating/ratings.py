"""Raters' files, read against the test's key."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from readback.errors import InputError
from readback.rating.key import Key
from readback.rating.scales import SCALES, Scale
from readback.sheets import sheet_rows
from readback.texts.language import nfkc

_COLUMNS = ("rater", "clip", "rating")
_LONGEST_CELL = 100_000


def read_ratings(key: Key, files: Sequence[Path]) -> pd.DataFrame:
    """A rating that comes twice counts once, as from a file that was saved halfway and again."""
    ratings: dict[tuple[str, str], tuple[float, str]] = {}
    for file in files:
        rows = sheet_rows(file, _COLUMNS, needed="rating", longest_cell=_LONGEST_CELL)
        rated = [(line, row) for line, row in rows if row.get("rating", "").strip()]
        if not rated:
            raise InputError(f"{file}: no ratings in it")
        for line, row in rated:
            place = f"{file}:{line}"
            rater, clip = (nfkc(row.get(name, "")).strip().lower() for name in ("rater", "clip"))
            if not rater or not clip:
                raise InputError(f"{place}: a rating needs its `rater` and its `clip`")
            if clip not in key.clips:
                raise InputError(f"{place}: {clip!r} is not a clip of this test")
            rating = _rating(row["rating"], SCALES[key.test], place)
            first, first_place = ratings.setdefault((rater, clip), (rating, place))
            if rating != first:
                raise InputError(
                    f"{place}: this rater gave {clip} {first:g} at {first_place}; keep one"
                )
    return pd.DataFrame(
        {"rater": rater, "clip": clip, "rating": rating} | key.clips[clip].model_dump()
        for (rater, clip), (rating, _) in sorted(ratings.items())
    )


def _rating(written: str, scale: Scale, place: str) -> float:
    fault = InputError(
        f"{place}: {written!r} is not a rating from {scale.lowest} to {scale.highest}"
    )
    try:
        rating = float(written.replace(",", "."))
    except ValueError:
        raise fault from None
    if not scale.lowest <= rating <= scale.highest:
        raise fault
    return rating
