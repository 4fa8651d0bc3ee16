"""The screen for a node of a block, on all its cuts at once, as 16-bit lanes of one integer.

Lane i stands for the cut after the i-th row of all the node's orders laid end to end. Each cut
gets a one-byte *score*, the logarithm of a bound on its gain, and only high scores are visited.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, hypot, log2, sqrt
from struct import pack
from typing import Optional

from .blocks import EVERY_BYTE
from .scans import Estimate, Lines, Node

ZERO = 2**15  # a lane holds a gap plus this
MOST_DRAWS = 1023
MOST_CLASSES = 8
STEPS = 16  # a score counts so many steps for each doubling
SMALLEST_GAP = 384
# The score of a gap, by its lane's high byte. It allows for an error of 128.
GAP_SCORES = bytes(
    ceil(STEPS * log2((256 * max(128 - high, high - 127) + 128) / SMALLEST_GAP))
    for high in range(256)
)
# The score of hypot(a, b), less that of a, by 128 + the score of b - that of a.
HYPOT_SCORES = bytes(ceil(STEPS * log2(hypot(1, 2 ** (step / STEPS)))) for step in range(-128, 128))
# The most that gap / sqrt(N_L N_R) can be with each score.
REACH = [2 ** (score / STEPS) * SMALLEST_GAP / 256 * 1.001 for score in range(256)]

Screened = Optional[tuple[list[Estimate], float]]  # with a lower bound on the best estimate
from_bytes = int.from_bytes


@lru_cache(maxsize=1024)
def size_scores(draws: int, fewest: float) -> tuple[int, bytes]:
    """[lane-screen] A shift, and by N_L >> shift, the score of 256 / sqrt(N_L N_R)."""
    shift, scores = max(0, draws.bit_length() - 8), bytearray(256)
    for size in range(draws // 2, int(fewest) - 1, -1):  # the ends come last, and score highest
        score = max(0, ceil(STEPS * (8 - log2(size * (draws - size)) / 2)))
        scores[size >> shift] = scores[draws - size >> shift] = score
    return shift, bytes(scores)


def lane_patterns(n_rows: int, n_orders: int) -> tuple[int, int]:
    """[lane-screen] ZERO in every lane, and 1 in the last lane of each order."""
    zeros, ends = b"\0\x80" * n_rows, b"\1\0".rjust(2 * n_rows, b"\0")
    return from_bytes(zeros * n_orders, "little"), from_bytes(ends * n_orders, "little")


short_lane_patterns = lru_cache(maxsize=1024)(lane_patterns)


def laid_out(lines: Lines, n_rows: int) -> tuple[bytes, int, int]:
    """[lane-screen] The orders end to end with a row in each lane, and their lane_patterns."""
    wide = b"".join([order for _, order in lines]).decode("latin-1").encode("utf-16-le")
    zeros, ends = (short_lane_patterns if len(wide) < 8192 else lane_patterns)(n_rows, len(lines))
    return wide, zeros, ends


def screen_numbers(node: Node, lines: Lines, draws: int, mean: float) -> Screened:
    """[lane-screen] As scans.scan_numbers; None if y cannot be rounded safely to 16 bits."""
    block, rows, _, _ = node
    y, weights, n_rows = block.y, block.weights, len(rows)
    centred = [(y[row] - mean) * weights[row] for row in rows]
    spread = sum(map(abs, centred))
    if spread <= abs(mean) * 2.0**-20 + 2.0**-400:
        return None
    scale = 64000 / spread
    steps = [int(value * scale + 32768.5) for value in centred]
    written = pack(f"<{n_rows}H", *steps)
    wide, zeros, ends = laid_out(lines, n_rows)
    lanes = from_bytes(wide.translate(bytes.maketrans(rows, written[::2])), "little")
    lanes += from_bytes(wide.translate(bytes.maketrans(rows, written[1::2])), "little") << 8
    # Steps that add up to 0 over each order turn into running sums by one division.
    gaps = (zeros + ends * (sum(steps) - ZERO * n_rows) - lanes) // 0xFFFF + zeros
    sizes = (ends * draws - from_bytes(wide.translate(block.weight_table), "little")) // 0xFFFF
    found, bar = leaders(node, lines, draws, sizes, [gaps], n_rows / 2 + 1)
    return found, (bar / scale) ** 2


def screen_classes(node: Node, lines: Lines, draws: int, counts: Sequence[int]) -> Screened:
    """[lane-screen] As scans.scan_gini or, for two classes, scans.scan_numbers."""
    block, rows, _, _ = node
    present = [(label, count) for label, count in enumerate(counts) if count]
    factor = (ZERO - 1) // max([count * (draws - count) for _, count in present])
    if not factor or len(present) > MOST_CLASSES:
        return None
    wide, zeros, ends = laid_out(lines, len(rows))
    sizes = (ends * draws - from_bytes(wide.translate(block.weight_table), "little")) // 0xFFFF
    gaps = []
    for label, count in present[1:]:
        lanes = from_bytes(wide.translate(block.class_table(label)), "little")
        before = (ends * count - lanes) // 0xFFFF
        gaps.append(before * (draws * factor) - sizes * (count * factor) + zeros)
    if len(gaps) > 1:  # the gaps of all the classes add up to 0
        gaps.append(zeros * len(present) - sum(gaps))
    found, bar = leaders(node, lines, draws, sizes, gaps, 2.0**-20)
    if len(gaps) == 1:  # the floor is for y, which is the class's number
        bar *= present[1][0] - present[0][0]
    return found, (bar / (draws * factor)) ** 2


def scores_of(gaps: list[bytes], sizes: int, draws: int, fewest: float) -> bytes:
    """[lane-screen] For each cut, a score of at least (the length of its gaps) / sqrt(N_L N_R)."""
    count = len(gaps[0]) // 2
    scores = [from_bytes(lanes[1::2].translate(GAP_SCORES), "little") for lanes in gaps]
    if len(scores) > 1:
        middle = from_bytes(b"\x80" * count, "little")
        while len(scores) > 1:  # pair by pair, so that few roundings pile up
            first, second, *scores = scores
            rise = (middle + second - first).to_bytes(count, "little").translate(HYPOT_SCORES)
            scores.append(first + from_bytes(rise, "little"))
    shift, table = size_scores(draws, fewest)
    by_size = (sizes >> shift).to_bytes(2 * count, "little")[::2].translate(table)
    return (scores[0] + from_bytes(by_size, "little")).to_bytes(count, "little")


def leaders(
    node: Node, lines: Lines, draws: int, size_lanes: int, gap_lanes: list[int], error: float
) -> tuple[list[Estimate], float]:
    """[lane-screen] Visit the cuts from the highest score down, while one could still win."""
    block, rows, ranks, fewest = node
    ids, n_rows, most = block.ids, len(rows), draws - fewest
    length = 2 * n_rows * len(lines)
    gaps = [lanes.to_bytes(length, "little") for lanes in gap_lanes]
    scores = scores_of(gaps, size_lanes, draws, fewest)
    sizes, first = size_lanes.to_bytes(length, "little"), gaps[0]
    bar, passed = 0.0, []
    for score in reversed(EVERY_BYTE.translate(None, EVERY_BYTE.translate(None, scores))):
        if REACH[score] < bar:
            break
        at = -1
        while (at := scores.find(score, at + 1)) >= 0:
            track, order = lines[at // n_rows]
            place, rank = at % n_rows + 1, ranks[track]
            if place == n_rows or rank[ids[order[place]]] == rank[ids[order[place - 1]]]:
                continue
            low = 2 * at
            size = sizes[low] + 256 * sizes[low + 1]
            if fewest <= size <= most:
                if len(gaps) == 1:
                    gap: float = abs(first[low] + 256 * first[low + 1] - ZERO)
                else:
                    gap = hypot(*[lanes[low] + 256 * lanes[low + 1] - ZERO for lanes in gaps])
                root = sqrt(size * (draws - size))
                if gap + error >= bar * root:
                    passed.append((at, (gap + error) / root, track, order, order[place]))
                    if gap - error > bar * root:
                        bar = (gap - error) / root
    passed.sort()
    return [found[1:] for found in passed if found[1] >= bar], bar
