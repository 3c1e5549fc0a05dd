"""A room's round in play, or else its last."""

from typing import Any, Generic, TypeVar

from msgspec import Struct, field

from cardhall_engine.cards import Cards
from cardhall_engine.game import Table
from cardhall_engine.messages import Prompt, Seat
from cardhall_protocol.events import RoundOver, WaitingFor
from cardhall_server.room.records import Pool

TableT = TypeVar("TableT", bound=Table[Any])
PromptT = TypeVar("PromptT", bound=Prompt)


class RoundState(Struct, Generic[TableT, PromptT], kw_only=True):
    """The deal, the game's own `Table`, and what each seat is asked."""

    playing: bool = False
    secret: str  # of the running deal, or else of the next
    pool: Pool | None = None
    pool_seq: int = 0
    table: TableT | None = None
    shuffles: tuple[Cards, ...] = ()  # since the deal
    prompts: dict[Seat, PromptT] = {}
    offers: dict[Seat, PromptT] = {}
    asked_ms: int = 0
    waiting_for: WaitingFor | None = None
    last: RoundOver | None = field(default=None, name="last_round")

    @property
    def number(self) -> int:
        return 0 if self.pool is None else self.pool.round

    @property
    def finished(self) -> int:
        """How many rounds have ended."""
        return self.number - self.playing

    @property
    def status(self) -> str:
        return "playing" if self.playing else "waiting"

    # Changes, which only the fold makes

    def begin(self, pool: Pool, seq: int, table: TableT | None) -> None:
        self.playing, self.pool, self.pool_seq = True, pool, seq
        self.table, self.shuffles = table, ()

    def end(self, over: RoundOver) -> None:
        self.playing, self.last = False, over
        if self.table is not None:
            self.table.view.finish()

    def ask_nobody(self) -> None:
        self.prompts, self.offers, self.waiting_for = {}, {}, None
