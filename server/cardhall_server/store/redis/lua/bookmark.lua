-- Remember a short text for a while. Unlike a bare SET, a script can run on a full Redis.
redis.call('SET', KEYS[1], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])
