-- Bans a player.
-- KEYS: identity
-- Returns their new epoch, or 0 if there is no such player.
if redis.call('EXISTS', KEYS[1]) == 0 then
  return 0
end
redis.call('HSET', KEYS[1], 'banned', 1)
redis.call('HDEL', KEYS[1], 'next')
return redis.call('HINCRBY', KEYS[1], 'epoch', 1)
