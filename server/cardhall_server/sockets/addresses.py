"""Limits by network address, and for the node as a whole. Each node counts for itself."""

from collections import OrderedDict
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address, ip_network

from cardhall_server.settings import Settings
from cardhall_server.sockets import link
from cardhall_server.sockets.link import Parting
from cardhall_server.sockets.rate import Allowance

# Addresses with no socket are remembered, or closing one would refill its allowances.
_MOST_REMEMBERED = 50_000


class Address:
    __slots__ = ("guests", "key", "rooms", "sockets", "unlimited", "visits", "wrong_codes")

    def __init__(self, key: str, unlimited: bool, settings: Settings) -> None:
        self.key, self.unlimited = key, unlimited
        self.sockets = self.visits = 0  # those that were admitted, and all
        self.guests = _per_minute(settings.guests_per_minute)
        self.rooms = _per_minute(settings.rooms_per_minute)
        self.wrong_codes = _per_minute(settings.wrong_codes_per_minute)


def _per_minute(times: int) -> Allowance:
    return Allowance(times / 60, burst=times)


class Addresses:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._unlimited = [ip_network(text, strict=False) for text in settings.unlimited_from]
        self._present: dict[str, Address] = {}
        self._past: OrderedDict[str, Address] = OrderedDict()
        self._sockets = 0

    def arrive(self, host: str) -> tuple[Address, Parting | None]:
        """Count a new socket, and give the reason to turn it away, if there is one."""
        settings = self._settings
        key, unlimited = self._identify(host)
        address = self._present.get(key) or self._past.pop(key, None)
        address = self._present[key] = address or Address(key, unlimited, settings)
        address.visits += 1
        if not unlimited and address.sockets >= settings.sockets_per_address:
            return address, link.ADDRESS_FULL
        if not settings.dev and self._sockets >= settings.sockets_per_node:
            return address, link.NODE_FULL
        address.sockets += 1
        self._sockets += 1
        return address, None

    def depart(self, address: Address, admitted: bool) -> None:
        address.visits -= 1
        address.sockets -= admitted
        self._sockets -= admitted
        if address.visits == 0:
            self._past[address.key] = self._present.pop(address.key)
            if len(self._past) > _MOST_REMEMBERED:
                self._past.popitem(last=False)

    def _identify(self, host: str) -> tuple[str, bool]:
        with suppress(ValueError):
            ip = ip_address(host)
            if isinstance(ip, IPv6Address) and ip.ipv4_mapped:
                ip = ip.ipv4_mapped
            if self._settings.dev or any(ip in network for network in self._unlimited):
                return f"unlimited {ip}", True
            # One IPv6 subscriber has a whole /64.
            return str(ip if ip.version == 4 else IPv6Network((int(ip), 64), strict=False)), False
        return "unknown", self._settings.dev
