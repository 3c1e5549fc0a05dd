"""Redis as operators run it: real ones, quick to notice a dead master."""

import re
import socket
from contextlib import suppress

from redis import ResponseError

from support.processes import REDIS_DOCS, ROOT, advised, free_port
from support.waiting import wait_until

APPEND_ONLY = ("--appendonly", "yes")
STOCK = ("--appendonly", "no", "--save", "3600 1 300 100 60 10000")
RECONFIG_SCRIPT = ROOT / "deploy" / "sentinel-reconfig.sh"


def documented_user(name):
    """The words of this ACL user's rule in docs/redis.md. Its password is PASSWORD."""
    (rule,) = re.findall(rf"^    user {name} .*", REDIS_DOCS.read_text(), re.MULTILINE)
    return rule.split()[1:]


def in_step(replica):
    return replica.command("INFO", "replication").get("master_link_status") == "up"


class Sentinels:
    """A master and one replica. With `scripted`, the Sentinels run the script of docs/redis.md."""

    def __init__(self, processes, sentinels=3, down_after_ms=1000, flags=(), scripted=False):
        master = processes.redis(*APPEND_ONLY, *flags)
        follows = ("--replicaof", "127.0.0.1", master.port)
        self.servers = [master, processes.redis(*APPEND_ONLY, *flags, *follows)]
        wait_until(lambda: in_step(self.servers[1]))
        lines = [
            f"sentinel monitor cards 127.0.0.1 {master.port} {sentinels // 2 + 1}",
            f"sentinel down-after-milliseconds cards {down_after_ms}",
            f"sentinel failover-timeout cards {advised('failover-timeout')}",
            *[f'sentinel client-reconfig-script cards "{RECONFIG_SCRIPT}"'] * scripted,
        ]
        self.sentinels = [processes.sentinel(*lines) for _ in range(sentinels)]
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://{hosts}/cards"
        wait_until(self.settled)

    @property
    def master(self):
        _, port = self.sentinels[-1].command("sentinel", "get-master-addr-by-name", "cards")
        return next(server for server in self.servers if server.port == int(port))

    def settled(self):
        """Whether a failover could begin now."""
        master = self.master
        known = [sentinel.command("INFO", "sentinel")["master0"] for sentinel in self.sentinels]
        return all(in_step(server) for server in self.servers if server is not master) and all(
            (view["status"], view["slaves"], view["sentinels"])
            == ("ok", len(self.servers) - 1, len(self.sentinels))
            for view in known
        )

    def fail_over(self):
        """As an operator does, with both servers alive. Gives the old master."""
        old = self.master
        wait_until(self.settled)
        wait_until(self._begin_failover)
        wait_until(lambda: self.master is not old)
        return old

    def _begin_failover(self):
        # Sentinel refuses until it has a fresh report of the replica.
        with suppress(ResponseError):
            return self.sentinels[0].command("sentinel", "failover", "cards")

    def bring_back(self, server):
        """Start a killed master again. It is still one, until it is told of a failover."""
        if "--replicaof" in server.argv:
            del server.argv[-3:]
        server.start()


class Endpoint:
    """One address for the primary, as a managed Redis has. Open connections stay where they are."""

    def __init__(self, processes):
        self.primary = processes.redis()
        self.replica = processes.redis("--replicaof", "127.0.0.1", self.primary.port)
        wait_until(lambda: in_step(self.replica))
        port, self._admin_port = free_port(), free_port()
        processes.haproxy(
            port,
            "global",
            "    maxconn 200",
            f"    stats socket ipv4@127.0.0.1:{self._admin_port} level admin",
            "listen redis",
            f"    bind 127.0.0.1:{port}",
            f"    server primary 127.0.0.1:{self.primary.port}",
        )
        self.url = f"redis://127.0.0.1:{port}"

    def fail_over(self):
        self.primary.command("FAILOVER")
        wait_until(lambda: in_step(self.primary))
        self.primary, self.replica = self.replica, self.primary
        with socket.create_connection(("127.0.0.1", self._admin_port)) as admin:
            admin.sendall(b"set server redis/primary addr 127.0.0.1 port %d\n" % self.primary.port)
            assert b"port changed" in admin.recv(1000)


class RedisCluster:
    def __init__(self, processes, replicas=False):
        def start():
            bus = free_port()
            flags = ("--cluster-enabled", "yes", "--cluster-port", bus)
            server = processes.redis(*flags, "--cluster-node-timeout", 1500)
            server.bus = bus
            return server

        self.masters = [start() for _ in range(3)]
        self.replicas = [start() for _ in range(3 * replicas)]
        servers = self.masters + self.replicas
        for number, (first, last) in enumerate([(0, 5000), (5001, 10_000), (10_001, 16_383)]):
            self.masters[number].command("cluster", "addslotsrange", first, last)
            self.masters[number].command("cluster", "set-config-epoch", number + 1)
        for server in servers[1:]:
            server.command("cluster", "meet", "127.0.0.1", servers[0].port, servers[0].bus)
        self._agree(servers, 3)
        for master, replica in zip(self.masters, self.replicas, strict=False):
            replica.command("cluster", "replicate", master.command("cluster", "myid"))
            master.command("CONFIG", "SET", "repl-ping-replica-period", 1)
        self._agree(servers, len(servers))
        wait_until(lambda: all(map(in_step, self.replicas)))
        self.url = self.masters[0].url

    def _agree(self, servers, holders):
        def agrees(server):
            named = sum(len(held) - 2 for held in server.command("cluster", "slots"))
            return named == holders and b"cluster_state:ok" in server.command("cluster", "info")

        wait_until(lambda: all(map(agrees, servers)))
