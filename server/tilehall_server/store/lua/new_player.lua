-- Stores a player, unless there is one with this id.
-- KEYS: identity
-- ARGV: ms to keep it, then its fields and values
if redis.call('EXISTS', KEYS[1]) == 0 then
  for index = 2, #ARGV, 2 do
    redis.call('HSET', KEYS[1], ARGV[index], ARGV[index + 1])
  end
  redis.call('PEXPIRE', KEYS[1], ARGV[1])
end
