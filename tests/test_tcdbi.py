"""The method alone, on fields whose paths are known."""

import math
import re
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from readback.models import tcdbi
from readback.models.tcdbi import reliable_prefix, sample, solve, trajectory_confidence
from readback.strategy import Strategy
from support import ROOT, run_command, succeeded


@pytest.mark.parametrize(
    ("path", "confidence"),
    [
        ([(0, 0), (1, 1), (5, 5)], 1),  # straight, at any speed
        ([(0, 0), (3, 0), (3, 4)], 5 / 7),
        ([(0, 0), (3, 0), (1, 0)], 1 / 5),
        ([(0, 0), (1, 0), (0, 0)], 0),
        ([(2, 2), (2, 2), (2, 2)], 0),  # no path at all
    ],
)
@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, torch.int64])
def test_confidence_is_displacement_over_path_length(path, confidence, dtype):
    points = torch.tensor(path, dtype=dtype)[:, None]
    assert trajectory_confidence(points).tolist() == pytest.approx([confidence])


def test_confidence_keeps_any_leading_axes():
    points = torch.randn(5, 2, 3, 7, 4, generator=torch.Generator().manual_seed(0))
    confidence = trajectory_confidence(points)
    assert confidence.shape == (2, 3, 7)
    assert torch.allclose(confidence[1, 2], trajectory_confidence(points[:, 1, 2]))


@pytest.mark.parametrize(
    ("confidence", "kept"),
    [
        ([0.9, 0.8, 0.9], 3),
        ([0.9, 0.75, 0.74, 0.99], 2),  # at the threshold is not below it
        ([0.9, 0.1, 0.9], 1),
        ([0.1, 0.9, 0.9], 1),
        ([0.9, 0.9, math.nan, 0.9], 2),
    ],
)
def test_the_prefix_ends_before_the_first_frame_below_the_threshold(confidence, kept):
    assert reliable_prefix(torch.tensor(confidence), 0.75) == kept
    assert reliable_prefix(torch.tensor([confidence] * 2), 0.75).tolist() == [kept] * 2


@given(st.lists(st.floats(0, 1), min_size=1, max_size=32), st.floats(0, 1.1))
def test_the_audits_rule_is_the_samplers(confidences, threshold):
    audited = Strategy("tcdbi", len(confidences), threshold).trusts(confidences, [], 0)
    assert audited == reliable_prefix(torch.tensor(confidences, dtype=torch.float64), threshold)


def test_a_solve_measures_arcs_as_geometry_does_with_no_extra_pass():
    turns, visited = torch.tensor([1e-3, math.pi / 2, math.pi, 2 * math.pi]), []

    def along_arcs(points, times):
        visited.append(points)
        angles = times[:, None] * turns
        return torch.stack([angles.cos(), angles.sin()], -1)

    block, confidence = solve(along_arcs, torch.ones(1, 4, 2))
    chord_over_32_sides = (turns / 2).sin() / (32 * (turns / 64).sin())
    assert len(visited) == 32
    assert torch.allclose(confidence[0], chord_over_32_sides, atol=1e-5)
    assert torch.allclose(
        confidence, trajectory_confidence(torch.stack([*visited, block])), atol=1e-5
    )


def counting(lengths, bends=lambda place, slot: False, ends=None):
    """Frames of (place, end flag, noise). A frame that `bends` goes out of its way and back."""

    def condition(requests, pasts):
        def velocity(points, times):
            slots = torch.arange(points.shape[1])
            places = torch.tensor([len(past) for past in pasts])[:, None] + slots
            over = places >= torch.tensor([lengths[each] for each in requests])[:, None]
            goal = torch.stack([places, ends(places, slots) | over if ends else over], -1)
            straight = (goal - points[..., :2]) / (1 - times[:, None, None])
            detour = 4096 * (0.5 - (times[:, None] >= 0.5).float()) * bends(places, slots)
            return torch.cat([straight, detour.expand_as(places)[..., None]], -1)

        return velocity

    return condition


def run(condition, keep, seeds=(0,), cap=1000, **options):
    return sample(
        condition,
        lambda frames: frames[..., 1] > 0.5,
        dim=3,
        seeds=seeds,
        cap=cap,
        keep=keep,
        **options,
    )


def hard_at_40(places, slots):
    return (places == 40) & (slots > 0)


def kept(sampled):
    return [block.kept for block in sampled.blocks]


def test_a_block_is_cut_before_its_bent_frame_and_goes_on_with_fresh_noise():
    (cut,), (fixed,) = (run(counting([80], hard_at_40), keep) for keep in (0.75, 0))
    assert (kept(cut), kept(fixed)) == ([32, 8, 32, 9], [32, 32, 17])
    assert [block.discarded for block in cut.blocks] == [0, 24, 0, 23]
    assert [block.cut for block in cut.blocks] == [False, True, False, False]
    assert cut.ended
    assert cut.frames[:, 0].round().tolist() == list(range(80))
    assert torch.equal(cut.frames[:40], fixed.frames[:40])
    assert not torch.isclose(cut.frames[41:64, 2], fixed.frames[41:64, 2]).any()


def test_threshold_0_equals_fixed_blocks_sample_for_sample():
    condition, noise, frames = (
        counting([96], hard_at_40),
        torch.Generator().manual_seed(7),
        torch.zeros(0, 3),
    )
    while len(frames) < 96:
        velocity, points = condition([0], [frames]), torch.randn(1, 32, 3, generator=noise)
        for step in range(32):
            points = points + velocity(points, torch.tensor([step / 32])) / 32
        frames = torch.cat([frames, points[0]])
    assert torch.equal(run(condition, 0, [7])[0].frames, frames)


def test_a_threshold_above_1_advances_one_frame_at_a_time_and_ends():
    (sampled,) = run(counting([12]), 1.01)
    assert (kept(sampled), len(sampled.frames), sampled.ended) == ([1] * 13, 12, True)


def test_an_end_frame_in_a_discarded_suffix_does_not_stop_generation():
    condition = counting([60], hard_at_40, ends=lambda places, slots: (places == 45) & (slots > 8))
    (cut,), (fixed,) = run(condition, 0.75), run(condition, 0)
    assert (len(cut.frames), cut.blocks[1].end, len(fixed.frames)) == (60, 13, 45)


def test_a_bent_frame_after_the_end_is_no_cut():
    (sampled,) = run(counting([35], hard_at_40), 0.75)
    assert (kept(sampled), sampled.blocks[-1].cut, sampled.ended) == ([32, 4], False, True)


@pytest.mark.parametrize(
    ("cap", "frames", "ended"), [(50, 50, False), (51, 50, True), (1, 1, False)]
)
def test_the_cap_counts_the_end_frame_and_only_stops_the_same_path_sooner(cap, frames, ended):
    (capped,), (free,) = (run(counting([50], hard_at_40), 0.75, cap=each) for each in (cap, 1000))
    assert capped.ended == ended
    assert torch.equal(capped.frames, free.frames[:frames])


@given(st.lists(st.integers(0, 70), min_size=1, max_size=4), st.sampled_from([0, 0.75]))
def test_a_request_is_the_same_in_any_batch(lengths, threshold):
    together = run(counting(lengths, hard_at_40), threshold, range(len(lengths)), steps=2)
    for seed, length in enumerate(lengths):
        (alone,) = run(counting([length], hard_at_40), threshold, [seed], steps=2)
        assert len(alone.frames) == length
        assert torch.equal(alone.frames, together[seed].frames)
        assert alone.blocks == together[seed].blocks


def test_a_field_that_blows_up_still_stops_and_logs_numbers():
    (sampled,) = run(lambda *_: lambda points, _: points * math.inf * 0, 0.75, cap=3)
    assert (kept(sampled), set(sampled.blocks[0].confidences)) == ([1, 1, 1], {0})


def test_the_file_works_alone_with_only_torch(tmp_path):
    check = (
        f"import runpy, sys; runpy.run_path({tcdbi.__file__!r}); print('readback' in sys.modules)"
    )
    assert succeeded(run_command([sys.executable, "-c", check], cwd=tmp_path)).stdout == "False\n"


def test_the_docs_example():
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/tcdbi.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["long"].ended
