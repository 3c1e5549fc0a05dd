"""What waits for the database, as the nodes' /metrics show it."""

from time import monotonic

import httpx
from prometheus_client.parser import text_string_to_metric_families

from chaos.rated import http_url
from chaos.recovery import in_time

AWAY = "cardhall_database_away"
SIZES = "cardhall_matches_waiting", "cardhall_rooms_waiting_for_archive"
AGES = "cardhall_oldest_waiting_match_seconds", "cardhall_oldest_unarchived_seconds"
GAUGES = AWAY, *SIZES, *AGES


class Backlog:
    """Each method waits for what it names, and gives whether that came."""

    def __init__(self, nodes):
        self._urls = [f"{http_url(node.url)}/metrics" for node in nodes]
        self.peaks = dict.fromkeys(GAUGES[1:], 0)

    async def shows(self):
        async def all_are_up():
            highest = await self._highest()
            self.peaks = {name: max(peak, highest[name]) for name, peak in self.peaks.items()}
            return all(highest.values())

        return await in_time(all_are_up)

    async def catches_up(self):
        """Play goes on, so it may never be empty. But all that waits now must go."""
        began = monotonic()

        async def all_is_newer():
            waited, highest = monotonic() - began, await self._highest()
            return not highest[AWAY] and all(highest[age] < waited for age in AGES)

        return await in_time(all_is_newer)

    async def empties(self):
        async def all_are_zero():
            return not any((await self._highest()).values())

        return await in_time(all_are_zero)

    async def _highest(self):
        async with httpx.AsyncClient(verify=False, timeout=None) as http:
            pages = [(await http.get(url)).raise_for_status().text for url in self._urls]
        families = [family for page in pages for family in text_string_to_metric_families(page)]
        samples = [sample for family in families for sample in family.samples]
        return {name: max(s.value for s in samples if s.name == name) for name in GAUGES}
