-- Makes the token on offer the player's only one.
-- KEYS: identity
-- ARGV: that token's digest
if redis.call('HGET', KEYS[1], 'next') == ARGV[1] then
  redis.call('HSET', KEYS[1], 'token', ARGV[1])
  redis.call('HDEL', KEYS[1], 'next')
  redis.call('HINCRBY', KEYS[1], 'epoch', 1)
end
