"""docs/redis.md names the commands that `--database` needs of a Redis user."""

import re

from support.live import finish
from support.processes import REDIS_DOCS, cardhall
from support.topologies import documented_user

(FOR_A_DATABASE,) = re.findall(
    r"^\| `(\+.*)` \| `--database` \|$", REDIS_DOCS.read_text(), re.MULTILINE
)


def url_without_them(redis):
    rules = [rule for rule in documented_user("cardhall")[1:] if rule not in FOR_A_DATABASE.split()]
    redis.command("ACL", "SETUSER", "no-database", "reset", *rules)
    return redis.url.replace("//", "//no-database:PASSWORD@")


def test_a_user_who_lacks_them_is_refused_at_start(processes, tmp_path):
    redis = processes.redis("--appendonly", "yes")  # or a warning comes first
    stores = "--redis", url_without_them(redis), "--database", f"sqlite:///{tmp_path}/players.db"

    (line,) = cardhall("serve", "--port", 0, *stores).stderr.splitlines()

    assert f"needs {FOR_A_DATABASE}, for --database" in line


async def test_a_node_with_no_database_needs_none_of_them(servers, live, redis):
    redis.command("ACL", "LOG", "RESET")

    await finish(await live.table(*await servers.cluster(redis=url_without_them(redis))))

    assert redis.command("ACL", "LOG") == []
