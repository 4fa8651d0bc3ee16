"""A dump: the data, bags, trees and claims of a forest from any implementation."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf, isinf, nextafter
from typing import Any, TypeVar

from ..core.bootstrap import Bag
from ..core.cuts import ThresholdCut
from ..core.rules import Rules
from ..core.table import Row
from ..core.tree import Branch, Tree
from ..errors import InputError
from ..formats.forest import Forest
from .conventions import Conventions

T = TypeVar("T")


class OnDemand(Sequence[T]):
    """A list whose entries are made when asked for and not kept, so that it takes no memory."""

    def __init__(self, make: Callable[[int], T], length: int) -> None:
        self.make, self.length = make, length

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, place: Any) -> Any:
        places = range(self.length)[place]
        if isinstance(places, range):
            return OnDemand(lambda inner: self.make(places[inner]), len(places))
        return self.make(places)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # another process cannot make the entries


@dataclass(frozen=True)
class Member:
    """One tree, and all that the dump says about it."""

    tree: Tree
    bag: Bag | None  # None if the library hides it
    shares: Mapping[int, list[float]] = field(default_factory=dict)  # stated ones, by leaf
    features: list[int] | None = None  # if the tree was offered only some
    drawn: Mapping[int, list[int]] = field(default_factory=dict)  # recorded features, by node
    weights: Sequence[float] | None = None  # what one draw of each row weighs
    unstated: frozenset[str] = frozenset()  # which of missing_left and unseen_left are absent
    key: int | None = None  # for our own trees, the key from which the nodes drew features


@dataclass(frozen=True)
class Sampling:
    """How the bags are said to be drawn. Weights, strata and groups have an entry for each row."""

    method: str  # "bootstrap", "subsample", "coin flips", "given" or "hidden"
    draws: int = 0  # of rows or, with groups, of groups
    rate: float = 1.0  # each row's chance, in coin flips
    weights: Sequence[float] | None = None
    strata: Sequence[int] | None = None
    stratum_draws: Sequence[int] | None = None
    groups: Sequence[int] | None = None


@dataclass(frozen=True)
class Settings(Rules):
    """Our rules, and the settings that only other libraries have."""

    min_gain: float = 0.0
    min_leaf_weight: float = 0.0
    leaf_penalty: float = 0.0
    leaf_centre: float | None = None
    features_per_tree: int | None = None  # if each tree was offered this many, without names

    @property
    def limits_children(self) -> bool:
        """Whether a cut can be ruled out because a child would be too small or too light."""
        return self.min_samples_leaf > 1 or self.min_leaf_weight > 0


@dataclass(frozen=True)
class Dump:
    """Everything an audit needs. A claim that is present and None says "undefined"."""

    X: Sequence[Row]
    y: Sequence[float]
    levels: list[list[str] | None]
    classes: list[Any] | None
    voting: str
    members: Sequence[Member]
    settings: Settings
    sampling: Sampling
    claims: dict[str, Any]
    library: str = "reference_bagging"
    conventions: Conventions = field(default_factory=Conventions)
    bin_edges: Sequence[Sequence[float] | None] | None = None
    unchecked: Sequence[str] = ()
    ours: bool = False  # grown by our engine, which then may take no part in judging it

    @property
    def n_classes(self) -> int:
        """0 in regression."""
        return len(self.classes or ())

    @property
    def forest(self) -> Forest:
        """All the trees at once."""
        trees = [member.tree for member in self.members]
        return Forest(None, self.levels, self.classes, self.voting, trees)

    @property
    def bags(self) -> list[Bag]:
        """All the bags at once; a hidden one is empty."""
        return [member.bag or [] for member in self.members]


def as_they_see_it(dump: Dump) -> Dump:
    """The dump with data in their precision, and `x < t` rewritten as `x <= the double below t`."""
    conventions, members = dump.conventions, dump.members
    if conventions.x_precision == "float32":
        claims = dict(dump.claims)
        if "X" in claims:
            claims["X"] = [narrowed(row, f"claims.X[{i}]") for i, row in enumerate(claims["X"])]
        X = [narrowed(row, f"X[{i}]") for i, row in enumerate(dump.X)]
        dump = replace(dump, X=X, claims=claims)
    if conventions.y_precision == "float32" and not dump.classes:
        dump = replace(dump, y=narrowed(dump.y, "y"))
    if conventions.comparison == "<":
        dump = replace(dump, members=OnDemand(lambda b: lowered(members[b]), len(members)))
        if dump.bin_edges:
            edges = [each and [nextafter(edge, -inf) for edge in each] for each in dump.bin_edges]
            dump = replace(dump, bin_edges=edges)
    return dump


def narrowed(values: Sequence[float], place: str) -> list[float]:
    """Numbers rounded to float32."""
    rounded = array("f", values).tolist()
    if any(map(isinf, rounded)):
        raise InputError(f"{place} is too large for float32, this library's precision")
    return rounded


def lowered(member: Member) -> Member:
    """A tree with each threshold moved to the double below it."""
    tree = list(member.tree)
    for place, node in enumerate(tree):
        if isinstance(node, Branch) and isinstance(node.cut, ThresholdCut):
            cut = replace(node.cut, threshold=nextafter(node.cut.threshold, -inf))
            tree[place] = replace(node, cut=cut)
    return replace(member, tree=tree)
