#!/bin/sh
# Sentinel's `client-reconfig-script`. After a failover, it makes the old master a replica as soon
# as that answers. Sentinel itself takes 10 seconds more, while `--redis-replicas` holds all play.
# Sentinel logs an exit status of 2, and would run the script again after a status of 1.
old_host=$4 old_port=$5 new_host=$6 new_port=$7

# Add your options for TLS or a user here.
old() { redis-cli -e -h "$old_host" -p "$old_port" "$@"; }
new() { redis-cli -e -h "$new_host" -p "$new_port" "$@"; }

give_up_at=$(($(date +%s) + 30))
until old PING; do
  [ "$(date +%s)" -lt "$give_up_at" ] || exit 2
  sleep 0.2
done

# Another failover may have come during the wait.
[ "$(new ROLE | head -n 1)" = master ] || exit 2
old REPLICAOF "$new_host" "$new_port" || exit 2
# So that it starts again as a replica. A server with no configuration file refuses this.
old CONFIG REWRITE || true
