#!/bin/sh
# Sentinel's `client-reconfig-script`. After a failover, it makes the old master a replica as soon
# as that answers. Sentinel itself takes 10 seconds more, while `--redis-replicas` holds all play.
# Add your options for TLS or a user, and give Sentinel the password as REDISCLI_AUTH.
old_host=$4 old_port=$5 new_host=$6 new_port=$7

# Sentinel ends a script after a minute, and runs it again later. By then another failover may
# have come, so this gives up first.
give_up_at=$(($(date +%s) + 30))
while [ "$(date +%s)" -lt "$give_up_at" ]; do
  timeout 5 redis-cli -e -h "$old_host" -p "$old_port" REPLICAOF "$new_host" "$new_port" && break
  sleep 0.2
done
