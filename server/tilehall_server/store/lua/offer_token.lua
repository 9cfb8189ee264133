-- Notes the token that will replace a player's own, unless the asker's has ended already.
-- KEYS: identity
-- ARGV: the asker's epoch, the new token's digest
-- Returns 1, or 0 if it was refused.
local player = redis.call('HMGET', KEYS[1], 'token', 'epoch')
if not player[1] or (player[2] or '0') ~= ARGV[1] then
  return 0
end
redis.call('HSET', KEYS[1], 'next', ARGV[2])
return 1
