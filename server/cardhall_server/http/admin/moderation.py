"""The admin's routes for finding players, for their reports, and for the log of actions."""

from msgspec import Struct

from cardhall_server.database.keys import is_key
from cardhall_server.http.api import PageWanted, page_of, router
from cardhall_server.http.caller import HttpCaller
from cardhall_server.http.cursors import StoredText, cursor_of, read_cursor
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.players import Whole
from cardhall_server.http.router import Access
from cardhall_server.matches.queries import find_players
from cardhall_server.moderation.actions import AdminAction, actions_before
from cardhall_server.moderation.reports import OpenReport, remove_report, reports_after
from cardhall_server.player_ids import public_id
from cardhall_server.telemetry.logs import log


class PlayersWanted(PageWanted, kw_only=True):
    """A page of the players with the id `q`, or with a name that begins so in any letter case."""

    q: str = ""


class ReportWanted(Fields, kw_only=True):
    """Names a report."""

    id: str


class FoundPlayer(Struct):
    """A player who has a profile."""

    player: str
    name: str


class FoundPlayers(Struct):
    """A page of players: the one with that id first, and then by name."""

    players: list[FoundPlayer]
    next: str | None


class OpenReports(Struct):
    """A page of the open reports, the oldest first."""

    reports: list[OpenReport]
    next: str | None


class ClosedReport(Struct):
    """The report that was taken off the queue."""

    id: str


class AdminActions(Struct):
    """A page of what the admin did, the newest first."""

    actions: list[AdminAction]
    next: str | None


@router.route("GET", "/api/admin/players", Access.ADMIN)
async def search_players(caller: HttpCaller, asked: PlayersWanted) -> FoundPlayers:
    """Among those who have finished a match, by an exact id or the start of a name."""
    after = read_cursor(asked.after, tuple[StoredText, StoredText])
    found = await caller.read(find_players, public_id(asked.q), after, asked.limit + 1)
    page, last = page_of(caller, found, asked.limit, lambda row: row[0])
    return FoundPlayers([FoundPlayer(player, name) for _, player, name in page], cursor_of(last))


@router.route("GET", "/api/admin/reports", Access.ADMIN)
async def list_reports(caller: HttpCaller, asked: PageWanted) -> OpenReports:
    """The open reports, each with the chat around it."""
    after = read_cursor(asked.after, StoredText) or ""
    found = await caller.read(reports_after, after, asked.limit + 1)
    page, last = page_of(caller, found, asked.limit, lambda report: report.id)
    return OpenReports(page, cursor_of(last))


@router.route("DELETE", "/api/admin/reports/{id}", Access.ADMIN)
async def close_report(caller: HttpCaller, asked: ReportWanted) -> ClosedReport:
    """Take a report off the queue. It is deleted, with its chat."""
    write, wait, id = caller.database.write, caller.wait_for_database, asked.id.lower()
    if not (is_key(id) and await wait(write(remove_report, id))):
        raise bad(f"There is no open report {id[:40]!r}.", "not_found")
    log.info("admin_closed_report", extra={"report": id})
    return ClosedReport(id)


@router.route("GET", "/api/admin/actions", Access.ADMIN)
async def list_actions(caller: HttpCaller, asked: PageWanted) -> AdminActions:
    """What the admin did, and when."""
    before = read_cursor(asked.after, Whole) or 2**63 - 1
    found = await caller.read(actions_before, before, asked.limit + 1)
    page, last = page_of(caller, found, asked.limit, lambda row: row[0])
    return AdminActions([action for _, action in page], cursor_of(last))
