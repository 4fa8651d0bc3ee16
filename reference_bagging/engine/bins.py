"""A large node's totals in bins of neighbouring values, so that few of its rows need sorting."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, compress
from math import inf, isqrt
from operator import itemgetter, sub

from .blocks import Block, Rows
from .bounds import Halving, Run, classes_judge, numbers_judge
from .ladders import NodeSums
from .measures import LANE, Entropy, Gini, Measure
from .scans import Contender, Lines
from .tracks import Prepared

FEW_PLACES = 32  # so many are always quick enough to judge
MOST_CLASSES = 16  # with more, totals are so long that it is quicker to visit every cut
ROWS_A_STEP = 20  # to judge one place costs as much as sliding a cut past so many rows
MOST_BINS = 256  # so that a bin is a byte
FEWEST_TO_SHARE = 4  # if a bin would hold fewer values, each value gets its own

Sums = dict[int, list[int]]  # for each track, the total of each bin


def bins_of(prepared: Prepared, track: int) -> tuple[Sequence[int], int]:
    """[bins] Each row's bin along a track, and the number of bins. The last has one value."""
    ranks, n_values = prepared.ranks[track], len(prepared.tracks[track].values)
    count = min(MOST_BINS, isqrt(2 * len(ranks)))
    if n_values <= max(1, FEWEST_TO_SHARE * count):
        return ranks, n_values
    return bytes([rank * (count - 1) // (n_values - 1) for rank in ranks]), count


class Halver(NodeSums[Sums]):
    """The halving screen for one tree's larger nodes. For numbers, its totals also hold w y^2."""

    def __init__(self, prepared: Prepared, measure: Measure, block: Block, rows: list[int]) -> None:
        super().__init__()
        self.prepared, self.measure, self.totals, self.shift = prepared, measure, block.totals, 0
        self.kept: list[int] = []  # the tracks whose sums are handed down
        if not isinstance(measure, Gini):
            units, self.totals = measure.units, block.totals.copy()
            self.shift = max(abs(units[rows[0]]), abs(units[rows[-1]])).bit_length() + LANE + 1
            for row in rows:
                self.totals[row] += (self.totals[row] >> LANE) * (units[row] >> LANE) << self.shift

    def bins(self, track: int) -> tuple[Sequence[int], int]:
        return self.prepared.once(("bins", track), lambda: bins_of(self.prepared, track))

    def sums_along(self, rows: Rows, tracks: Sequence[int]) -> Sums:
        """[bins] The total of some rows in each bin."""
        pick, found = itemgetter(-1, *rows), {}  # with the stand-in, even one row gives a tuple
        totals = pick(self.totals)
        for track in tracks:
            column, count = self.bins(track)
            found[track] = sums = [0] * count
            for place, each in zip(pick(column), totals):
                sums[place] += each
        return found

    def summed(self, block: Block, rows: Rows) -> Sums:
        return self.sums_along(rows, self.kept)

    def less(self, whole: Sums, part: Sums) -> Sums:
        return {track: list(map(sub, sums, part[track])) for track, sums in whole.items()}

    def screen(
        self, block: Block, rows: Rows, lines: Lines, binned: Sequence[int], total: int
    ) -> list[Contender] | None:
        """[stretch-bound] The contenders along these lines, and on these other tracks.

        None if a scan would be quicker.
        """
        if self.shift:
            total = sum(itemgetter(*rows)(self.totals))
        runs = self.binned_runs(block, rows, binned) + self.whole_runs(rows, lines, total)
        patience, uses_chords = len(rows) / ROWS_A_STEP, not isinstance(self.measure, Entropy)
        n_places = sum([len(order if ranks else rows) for _, _, order, ranks in runs])
        if n_places <= max(patience, FEW_PLACES) * len(runs):
            patience, uses_chords = inf, False
        elif uses_chords:
            patience *= patience
        if isinstance(self.measure, Gini):
            judge = classes_judge(self.measure, total)
        else:
            judge = numbers_judge(total, self.shift)
        halving = Halving(total, judge, block.fewest, uses_chords)
        if not halving.search(runs, patience):
            return None
        if doubtful := [run for run in runs if run[0] in halving.doubtful]:
            finer = [self.opened(rows, run, halving.doubtful[run[0]]) for run in doubtful]
            halving.search([run for each in finer for run in each], inf)
        return [(self.without_squares(each[0]), *each[1:]) for each in halving.contenders()]

    def binned_runs(self, block: Block, rows: Rows, tracks: Sequence[int]) -> list[Run]:
        """[bins] For each track, the run that has a place before each bin with rows in it."""
        sums = self.sum_of(block, rows) if self.kept else {}
        if others := [track for track in tracks if track not in sums]:
            sums = {**sums, **self.sums_along(rows, others)}
        numbers = self.prepared.numbers
        runs: list[Run] = []
        for track in tracks:
            order = list(compress(numbers, sums[track]))
            ranks = numbers if self.bins(track)[0] is block.ranks[track] else None
            if len(order) > 1 or not ranks:
                runs.append((track, [0, *accumulate(filter(None, sums[track]))], order, ranks))
        return runs

    def whole_runs(self, rows: Rows, lines: Lines, total: int) -> list[Run]:
        """[stretch-bound] For each line that has a cut, the run with a place before each row."""
        runs: list[Run] = []
        for track, order in lines:
            if len(order) > len(rows):  # a stand-in for no rows must go
                order = order[:-1]
            ranks = self.prepared.ranks[track]
            if ranks[order[0]] != ranks[order[-1]]:
                parts = [0, *accumulate(itemgetter(*order)(self.totals))]
                parts[-1] = total  # the stand-in may stand for many rows
                runs.append((track, parts, order, ranks))
        return runs

    def opened(self, rows: Rows, run: Run, places: list[int]) -> list[Run]:
        """[bins] The rows of the bins at these places, as a run for each unbroken series."""
        track, parts, bins, _ = run
        column, count = self.bins(track)
        ranks, wanted = self.prepared.ranks[track], bytearray(256)
        if not (places := [place for place in places if bins[place] < count - 1]):
            return []
        for place in places:
            wanted[bins[place]] = 1
        order = list(compress(rows, bytearray(itemgetter(*rows)(column)).translate(wanted)))
        order.sort(key=self.prepared.keys[track])
        bins_in_order = bytes(map(column.__getitem__, order))
        starts = sorted(set(places).difference([place + 1 for place in places]))
        firsts = [bins_in_order.index(bins[start]) for start in starts]
        runs: list[Run] = []
        for start, first, end in zip(starts, firsts, [*firsts[1:], len(order)]):
            some = order[first:end]
            totals = [*accumulate(map(self.totals.__getitem__, some), initial=parts[start])]
            if bins[-1] == count - 1 and totals[-1] == parts[-2]:  # [tail] the last bin follows
                some, totals = [*some, len(ranks) - 1], [*totals, parts[-1]]
            if ranks[some[0]] != ranks[some[-1]]:
                runs.append((track, totals, some, ranks))
        return runs

    def without_squares(self, part: int) -> int:
        """The ordinary total, which may be negative."""
        if not self.shift:
            return part
        return part - (part + (1 << self.shift - 1) >> self.shift << self.shift)
