-- Changes one field of a player who exists, and keeps them for longer.
-- KEYS: identity
-- ARGV: ms to keep it, field, value
-- Returns 1, or 0 if there is no such player.
if redis.call('PEXPIRE', KEYS[1], ARGV[1]) == 0 then
  return 0
end
redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])
return 1
