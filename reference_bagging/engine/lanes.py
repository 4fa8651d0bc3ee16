"""The screen for a node of a block, on all its cuts at once, as lanes of one integer.

The node's orders are laid end to end, with a SEPARATOR between. Lane i stands for the cut just
before place i. Each cut gets a one-byte *score*, the logarithm of a bound on its gain, and only
high scores are visited.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil, hypot, log2, sqrt
from struct import Struct
from typing import Any

from .blocks import SEPARATOR, Block
from .scans import Found

ZERO = 2**15  # a lane holds a gap plus this
MOST_DRAWS = 1023
MOST_CLASSES = 8
STEPS = 16  # a score counts so many steps for each doubling
SMALLEST_GAP = 384
# The score of a gap, by its high byte. It allows for an error of 128.
GAP_SCORES = bytes(
    ceil(STEPS * log2((256 * max(128 - high, high - 127) + 128) / SMALLEST_GAP))
    for high in range(256)
)
# The score of hypot(a, b), less that of a, by 128 + the score of b - that of a.
HYPOT_SCORES = bytes(ceil(STEPS * log2(hypot(1, 2 ** (step / STEPS)))) for step in range(-128, 128))
# The most that gap / sqrt(N_L N_R) can be with each score.
REACH = [2 ** (score / STEPS) * SMALLEST_GAP / 256 * 1.001 for score in range(256)]
FALLING = bytes(reversed(range(256)))
IS_SEPARATOR = bytes(255) + b"\1"

WRITERS = [Struct(f">{n_rows + 1}I").pack for n_rows in range(256)]
# The bytes in a lane, the lane of an empty side, what to divide by, and how to read size and gap.
NARROW = 3, b"\0\x80\0", 2**24 - 1, Struct(">BH").unpack_from
WIDE = 4, b"\0\0\x80\0", 2**32 - 1, Struct(">HH").unpack_from

# The scores; what reads a cut's size and gap from some sums; those; a lane's bytes; and the bits
# by which a size is shifted up.
Cuts = tuple[bytes, Callable[[Any, int], tuple[Any, ...]], Any, int, int]
from_bytes, maketrans = int.from_bytes, bytes.maketrans


@lru_cache(maxsize=1024)
def size_scores(draws: int, fewest: float) -> tuple[int, bytes]:
    """[lane-screen] A shift, and by N_L >> shift, the score of 256 / sqrt(N_L N_R)."""
    shift, scores = max(0, draws.bit_length() - 8), bytearray(256)
    for size in range(draws // 2, int(fewest) - 1, -1):  # the ends come last, and score highest
        score = max(0, ceil(STEPS * (8 - log2(size * (draws - size)) / 2)))
        scores[size >> shift] = scores[draws - size >> shift] = score
    return shift, bytes(scores)


def screen_numbers(
    block: Block, rows: bytes, tracks: Sequence[int], laid: bytes, draws: int, mean: float
) -> Found | None:
    """[lane-screen] As scans.scan_numbers; None if y cannot be rounded safely to 16 bits."""
    y, weights, n_rows = block.y, block.weights, len(rows)
    below, above, blur = mean - y[rows[0]], y[rows[-1]] - mean, abs(mean) * 2.0**-20 + 2.0**-400
    if below < blur or above < blur:
        return None
    scale = 32000.0 * (below + above) / (below * above * draws)
    shift, by_size = size_scores(draws, block.fewest)
    width, empty, modulus, read = WIDE if shift else NARROW
    offset = (2 ** (24 - shift) if shift else 65536.0) - mean * scale  # N_L lies above the gap
    steps = [int((y[row] * scale + offset) * weights[row] + 0.5) for row in rows]
    written, keys = WRITERS[n_rows](*steps, modulus - sum(steps)), rows + SEPARATOR
    lanes = bytearray(empty) * (len(laid) + 1)  # the first lane starts every sum off at ZERO
    for byte in range(width):
        table = maketrans(keys, written[4 - width + byte :: 4])
        lanes[width + byte :: width] = laid.translate(table)
    sums = (from_bytes(lanes, "big") // modulus).to_bytes(width * len(laid), "big")
    scores = from_bytes(sums[::width].translate(by_size), "big")
    scores += from_bytes(sums[width - 2 :: width].translate(GAP_SCORES), "big")
    cuts = scores.to_bytes(len(laid), "big"), read, sums, width, shift and 8 - shift
    found, bar = leaders(block, n_rows, tracks, laid, draws, cuts, n_rows / 2 + 1.0)
    return found, (bar / scale) ** 2


def screen_classes(
    block: Block, rows: bytes, tracks: Sequence[int], laid: bytes, counts: Sequence[int]
) -> Found | None:
    """[lane-screen] As scans.scan_gini; None if a gap might not fit in 16 bits."""
    present, draws = [(label, count) for label, count in enumerate(counts) if count], sum(counts)
    factor = (ZERO - 1) // max([count * (draws - count) for _, count in present])
    if not factor or len(present) > MOST_CLASSES or not block.draws_table():
        return None
    wide, length = laid.decode("latin-1").encode("utf-16-be"), 2 * len(laid)
    weights = from_bytes(wide.translate(block.draws_table()), "big")
    sizes = (weights - from_bytes(wide.translate(IS_SEPARATOR), "big") * draws) // 0xFFFF
    start, gaps = ZERO << 8 * length, []
    for label, count in present[1:]:
        own = from_bytes(wide.translate(block.draws_table(label)), "big")
        gaps.append((own * (draws * factor) - weights * (count * factor) + start) // 0xFFFF)
    zeros = from_bytes(b"\x80\0" * len(laid), "big")
    gaps.append(zeros * len(present) - sum(gaps))  # the gaps of all the classes add up to 0
    size_bytes, *gap_bytes = [lanes.to_bytes(length, "big") for lanes in (sizes, *gaps)]

    def read(_: None, at: int) -> tuple[int, float]:
        gap = hypot(*[256 * lanes[at] + lanes[at + 1] - ZERO for lanes in gap_bytes])
        return 256 * size_bytes[at] + size_bytes[at + 1], ZERO + gap

    shift, by_size = size_scores(draws, block.fewest)
    coarse = (sizes >> shift).to_bytes(length, "big") if shift else size_bytes
    scores = from_bytes(coarse[1::2].translate(by_size), "big") + length_scores(gap_bytes)
    cuts = scores.to_bytes(len(laid), "big"), read, None, 2, 0
    found, bar = leaders(block, len(rows), tracks, laid, draws, cuts, 2.0**-20)
    return found, (bar / (draws * factor)) ** 2


def length_scores(gaps: list[bytes]) -> int:
    """[lane-screen] For each cut, a byte that scores the length of its vector of gaps."""
    count = len(gaps[0]) // 2
    scores = [from_bytes(lanes[::2].translate(GAP_SCORES), "big") for lanes in gaps]
    middle = from_bytes(b"\x80" * count, "big")
    while len(scores) > 1:  # pair by pair, so that few roundings pile up
        first, second, *scores = scores
        rise = (middle + second - first).to_bytes(count, "big").translate(HYPOT_SCORES)
        scores.append(first + from_bytes(rise, "big"))
    return scores[0]


def leaders(
    block: Block,
    n_rows: int,
    tracks: Sequence[int],
    laid: bytes,
    draws: int,
    cuts: Cuts,
    error: float,
) -> Found:
    """[lane-screen] Visit the cuts from the highest score down, while one could still win."""
    scores, read, sums, width, spare_bits = cuts
    ids, ranks, fewest = block.ids, block.ranks, block.fewest
    stride, bar, passed = n_rows + 1, 0.0, []
    for score in FALLING.translate(None, FALLING.translate(None, scores)):
        if REACH[score] < bar:
            break
        at = -1
        while (at := scores.find(score, at + 1)) >= 0:
            rank = ranks[tracks[at // stride]]
            if 0 < at % stride < n_rows and rank[ids[laid[at]]] != rank[ids[laid[at - 1]]]:
                size, gap = read(sums, width * at)
                size >>= spare_bits
                root, gap = sqrt(size * (draws - size)), abs(gap - ZERO)
                if gap + error >= bar * root and fewest <= size <= draws - fewest:
                    passed.append((at, (gap + error) / root))
                    if gap - error > bar * root:
                        bar = (gap - error) / root
    found, total_of = [], block.totals.__getitem__
    for at, most in passed:
        if most >= bar:
            track, first = tracks[at // stride], laid[at - at % stride : at]
            below, above = ranks[track][ids[first[-1]]], ranks[track][ids[laid[at]]]
            found.append((sum(map(total_of, first)), track, below, above, first))
    return found, bar
