"""The kinds of test, and what each asks."""

from typing import Literal, NamedTuple

TestKind = Literal["mos", "mushra", "ab", "similarity"]


class Scale(NamedTuple):
    question: str
    lowest: int
    highest: int
    labels: tuple[str, ...]  # from the lowest


_QUALITY = ("Bad", "Poor", "Fair", "Good", "Excellent")
SCALES: dict[TestKind, Scale] = {
    "mos": Scale("How good is this reading of the text?", 1, 5, _QUALITY),
    "mushra": Scale(
        "Rate each reading against the reference. One is the reference, and should get 100.",
        0,
        100,
        _QUALITY,
    ),
    "ab": Scale("Which is the better reading of the text?", -1, 1, ()),
    "similarity": Scale(
        "How like the reference is this voice? Leave aside the words and the sound quality.",
        1,
        5,
        (
            "Another speaker",
            "Probably another",
            "Cannot tell",
            "Probably the same",
            "The same speaker",
        ),
    ),
}
