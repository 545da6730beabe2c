"""What every axis and every value on it has in common.

An axis is a class, such as `Score`. Each subclass that has a `name` is one of its values, and holds
all there is to that value: what it does, how reports word it, and which invariants it sets aside.
"""

from dataclasses import dataclass, field
from enum import Flag, auto
from typing import ClassVar, Final, Literal, Protocol

from reference_tree.errors import InputError

from ..clauses import Clause

ANY: Final = "any"

Name = str | float | None
"""A value as a profile writes it."""

Waiver = Literal[
    # The invariants that some value sets aside.
    "all-missing-column",
    "all-missing-query",
    "best-split",
    "class-names",
    "column-order",
    "constant-column",
    "earlier-request",
    "order-preserving-map",
    "perfect-split",
    "row-order",
    "target-scale",
    "target-shift",
    "weight-is-copies",
    "weight-scale",
    "zero-weight",
    # Parts of one, which is then tried on fewer tables.
    "best-split-by-value",
    "best-split-with-gaps",
    "class-order",
    "column-order-below",
    "conserved-by-value",
    "conserved-with-gaps",
    "limits",
]
Waivers = tuple[Waiver, ...]


class Freedom(Flag):
    """What a free decision excuses at one node."""

    NONE = 0
    CHOICE = auto()
    """Which split wins."""
    STOP = auto()
    """A leaf where a split was due."""


class Situation(Protocol):
    """What a free decision asks of a node, to tell whether it matters there."""

    @property
    def has_gaps(self) -> bool: ...

    @property
    def has_groupings(self) -> bool:
        """Whether a discrete attribute has three values or more here."""

    @property
    def ranks_by_ratio(self) -> bool: ...


@dataclass
class Axis:
    """One decision that a learner makes."""

    name: str
    clause: Clause
    values: dict[object, "Setting"] = field(default_factory=dict)
    """By name. The article's comes first, and numbers are those that `probe` tries."""
    amount: type["Amount"] | None = None
    """The value that any other number stands for."""

    def value(self, name: object) -> "Setting":
        """The value of this name."""
        if self.amount and isinstance(name, int | float) and not isinstance(name, bool):
            return self.amount(name)
        if not (name is None or isinstance(name, str)) or name not in self.values:
            raise InputError(f"the profile's {self.name} is {name!r:.40}; use {self._choices()}")
        return self.values[name]

    def _choices(self) -> str:
        named = [v for v in self.values.values() if not (isinstance(v, Amount) or v.mistake)]
        words = ["null" if value.name is None else f'"{value.name}"' for value in named]
        if self.amount:
            words.append(self.amount.described())
        return ", ".join(words)


AXES: Final[dict[str, Axis]] = {}


class Setting:
    """One value on an axis."""

    axis: ClassVar[Axis]
    name: Name
    says = ""
    """The words that complete "as if ..."."""
    waives: Waivers = ()
    """The invariants that need not hold under it."""
    departs: tuple[Clause, ...] = ()
    """The clauses that it departs from, the main one first, if not just its axis's."""
    lenient = False
    """Whether it allows all that a value before it does, and more."""
    number: float = 0
    """The value itself, if it is a number."""
    mistake = False
    """Whether it only describes a fault, so that no profile may state it."""

    def __init_subclass__(cls, axis: str = "", clause: Clause | None = None) -> None:
        if clause:
            cls.axis = AXES[axis] = Axis(axis, clause)
        if "name" in vars(cls):
            cls.says = vars(cls).get("says", f"its {cls.axis.name} were {cls.name}")
            # A maintainer's own values belong to the run that loads them.
            if cls.__module__.startswith(f"{__package__}."):
                cls.axis.values[cls.name] = cls()

    @property
    def free(self) -> bool:
        return bool(self.name == ANY)

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return self.departs or (self.axis.clause,)

    @property
    def readings(self) -> tuple["Setting", ...]:
        """The values by any of which a reply may be right."""
        return (self,)

    def frees(self, at: Situation) -> Freedom:
        """What it excuses at a node."""
        return Freedom.NONE

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setting) and type(self) is type(other) and self.name == other.name

    def __hash__(self) -> int:
        return hash((self.axis.name, self.name))

    def __repr__(self) -> str:
        return f"{self.axis.name}={self.name}"


class FreesStop(Setting):
    """A free decision that excuses an early leaf, and nothing else."""

    def frees(self, at: Situation) -> Freedom:
        return Freedom.STOP


class Amount(Setting):
    """The values of an axis that are numbers. `says` has a place for the number."""

    name: float
    tried: tuple[float, ...] = ()
    least: float = 0
    most: float = 1e300
    whole = False
    idle: float = 0
    """Up to this number it changes nothing that an invariant relies on."""
    reason = ""
    """Why no larger number is allowed."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.axis.amount = cls
        cls.axis.values.update({number: cls(number) for number in cls.tried})

    def __init__(self, number: float) -> None:
        if not self.least <= number <= self.most or (self.whole and type(number) is not int):
            wanted = self.described()
            raise InputError(f"the profile's {self.axis.name} is {number!r:.40}; use {wanted}")
        self.name = self.number = number
        self.says = self.says.format(f"{number:g}")
        self.waives = self.waives if number > self.idle else ()

    @classmethod
    def described(cls) -> str:
        kind = "a whole number" if cls.whole else "a number"
        if cls.most < 1e300:
            return f"{kind} from {cls.least:g} to {cls.most:g}{cls.reason}"
        return f"{kind} of {cls.least:g} or more"
