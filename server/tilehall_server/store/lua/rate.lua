-- Counts one match's result, once.
-- KEYS: skills, established, provisional, each partition's latest counted stamp, this match's changes, hidden players
-- ARGV: partition, the result's stamp, changes, their expiry (Unix ms),
--       then for each player: id, the skill as it was read ('' if none), the new skill, score, 1 if provisional
-- Returns the changes as first counted ('' once they have expired), or nil if a skill has changed since it was read.
local changes = redis.call('GET', KEYS[5])
-- The changes expire with the match. The stamp outlasts them, for an outbox that was stuck for longer than that.
if changes or (redis.call('HGET', KEYS[4], ARGV[1]) or '') >= ARGV[2] then
  return changes or ''
end
for at = 5, #ARGV, 5 do
  if (redis.call('HGET', KEYS[1], ARGV[at]) or '') ~= ARGV[at + 1] then
    return nil
  end
end

redis.call('HSET', KEYS[4], ARGV[1], ARGV[2])
redis.call('SET', KEYS[5], ARGV[3], 'PXAT', ARGV[4])
for at = 5, #ARGV, 5 do
  local provisional = ARGV[at + 4] == '1'
  redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 2])
  if redis.call('SISMEMBER', KEYS[6], ARGV[at]) == 0 then
    redis.call('ZADD', KEYS[provisional and 3 or 2], ARGV[at + 3], ARGV[at])
  end
  redis.call('ZREM', KEYS[provisional and 2 or 3], ARGV[at])
end
return ARGV[3]
