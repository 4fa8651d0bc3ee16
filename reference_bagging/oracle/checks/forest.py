"""The audit of a forest: its trees one at a time, and then what rests on all of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.levels import FEW_LEVELS
from ..dump import Dump, Member, OnDemand
from ..findings import Report
from .bags import BagTests
from .claims import ClaimsAudit
from .draws import DrawTests
from .grounds import Grounds
from .importance import ImportanceAudit
from .trees import TreeResult, core_figures


class ForestAudit:
    """Takes each tree's result and lets it go, so that memory does not grow with the forest."""

    def __init__(
        self, dump: Dump, numbers: Sequence[int], tolerance: float, false_alarms: float
    ) -> None:
        self.dump, self.false_alarms = dump, false_alarms
        self.report = Report(dump.library, tolerance, unchecked=list(dump.unchecked))
        self.members: Sequence[tuple[int, Member]] = OnDemand(
            lambda place: (numbers[place], dump.members[numbers[place]]), len(numbers)
        )
        self.grounds = Grounds(
            replace(dump, members=()),
            tolerance,
            len(numbers),
            screened=tolerance > 0 and not dump.ours,
            with_answers=len(numbers) == len(dump.members),
        )
        self.bags = BagTests(dump, self.report, false_alarms)
        self.draws = DrawTests(len(dump.levels), false_alarms)
        self.claims = ClaimsAudit(self.grounds, self.report)
        self.importance = ImportanceAudit(dump)
        self.zero_gain_stops = Report(dump.library, tolerance)
        self.cuts_at_zero_gain = dump.conventions.zero_gain == "usually cut"
        self.draws_features, self.recorded, self.done = False, True, 0

    def add(self, result: TreeResult) -> None:
        """One more tree."""
        self.done += 1
        self.report.absorb(result.report)
        if result.bag is not None:
            self.bags.add(result.number, result.bag)
        if self.grounds.with_answers:
            self.claims.add(result)
            self.importance.add(result)
        self.draws.add(result.bets, result.m, result.surveyed)
        if result.draws_features and not self.dump.ours:
            self.draws_features, self.recorded = True, self.recorded and result.recorded
        self.cuts_at_zero_gain |= result.zero_gain_cuts > 0
        for note in result.zero_gain_stops:
            self.zero_gain_stops.add(note)

    def finish(self) -> Report:
        """Judge what needs all the trees, and list what could not be checked."""
        report = self.report
        if self.cuts_at_zero_gain:
            report.absorb(self.zero_gain_stops)
        if self.done < len(self.members):
            report.cannot_check(f"all that follows the first fault, found in {self.done} tree(s)")
            return report
        self.check_draws()
        self.bags.finish()
        if self.grounds.with_answers:
            self.claims.finish()
            if self.dump.sampling.method != "hidden":
                self.check_importance()
        for what in self.limits():
            report.cannot_check(what)
        return report

    def check_draws(self) -> None:
        """The tests of the feature draws. An alarm from the engine's gains needs core's too."""
        alarms = self.draws.alarms()
        if alarms and self.grounds.screened:
            confirmed = DrawTests(len(self.dump.levels), self.false_alarms)
            for member in self.members:
                result = core_figures(self.grounds, member, gains=False)
                confirmed.add(result.bets, result.m, result.surveyed)
                if alarms[0].problem in [alarm.problem for alarm in confirmed.alarms()]:
                    break
            alarms = confirmed.alarms()
        for alarm in alarms:
            self.report.add(alarm)
        p = len(self.dump.levels) if self.draws_features else 0
        self.draws.note_limits(self.report, p, self.recorded)

    def check_importance(self) -> None:
        """The impurity importance. A fault by the engine's gains needs core's too."""
        judged = self.importance.judged(self.report.tolerance)
        if not judged.ok and self.grounds.screened:
            quick, self.importance = self.importance, ImportanceAudit(self.dump)
            for member in self.members:
                self.importance.add(core_figures(self.grounds, member, gains=True))
            self.importance.scale, self.importance.slack = quick.scale, quick.slack
            judged = self.importance.judged(self.report.tolerance)
        self.report.absorb(judged)
        self.report.figures["impurity_importance"] = self.importance.right()

    def limits(self) -> Iterator[str]:
        """What this dump does not allow to be checked."""
        dump, settings = self.dump, self.dump.settings
        if self.draws_features and not self.recorded:
            yield (
                "which features each node drew: each cut is checked within its own feature, "
                f"and for being a possible winner among {self.draws.m}"
            )
        if dump.conventions.threshold == "random":
            yield "which thresholds were drawn: a cut need only beat the worst of its rivals' cuts"
        sizes = [len(levels) for levels in dump.levels if levels is not None]
        many = dump.n_classes > 2 and max(sizes, default=0) > FEW_LEVELS
        if self.grounds.sampled:
            yield f"whether a better subset exists on features {sorted(self.grounds.sampled)}"
        elif sizes and (many or settings.limits_children):
            yield "subsets of levels beyond our candidates, one of which might gain more"
        usual = ["predictions", "oob_error", "impurity_importance"]
        if "oob_predictions" in dump.claims and dump.classes:
            usual.append("oob_probabilities")
        absent = [name for name in usual if name not in dump.claims]
        if absent and self.grounds.with_answers:
            yield f"what was not claimed: {', '.join(absent)}"
        if "permutation_importance" in dump.claims:
            yield "permutation importance, which depends on their permutations"
