-- Write something, because WAIT waits only for what its own connection wrote.
redis.call('SET', KEYS[1], '', 'PX', 1000)
