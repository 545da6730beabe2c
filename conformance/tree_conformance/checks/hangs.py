"""Which tables not to send, once a learner has hung on some. Each hang costs a whole time-out."""

from collections import Counter
from typing import Final

from ..generate.traits import REQUEST_TRAITS, request_traits
from ..protocol.request import Request

_BEFORE_BARRING: Final = 2
_MOST: Final = 12
_REMEMBERED: Final = 300


class Hangs:
    def __init__(self) -> None:
        self._answered: list[Request] = []
        self._hung: list[frozenset[str]] = []
        self._barred: list[str] = []

    def __len__(self) -> int:
        return len(self._hung)

    def note_answer(self, request: Request) -> None:
        self._answered = [*self._answered[-_REMEMBERED:], request]

    def note_hang(self, request: Request) -> None:
        """Bar the trait that best tells the tables that hung from those that were answered."""
        self._hung.append(traits := request_traits(request))
        hung = Counter(trait for others in self._hung for trait in others & traits)
        if shared := sorted(trait for trait in hung if hung[trait] >= _BEFORE_BARRING):
            answered = Counter(
                t for one in self._answered for t in shared if REQUEST_TRAITS[t](one)
            )
            self._barred.append(max(shared, key=lambda trait: hung[trait] / (1 + answered[trait])))

    def obstacle(self, request: Request) -> str | None:
        """Why a table is not sent, if it is not."""
        if len(self._hung) >= _MOST:
            return f"not sent, since {_MOST} tables got no reply in time"
        barred = (trait for trait in self._barred if REQUEST_TRAITS[trait](request))
        return next((f"not sent, since others with {t} got no reply in time" for t in barred), None)
