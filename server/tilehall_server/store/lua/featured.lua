-- Chooses the match that every gateway features.
-- KEYS: featured, all playing
-- ARGV: the merit from which a match stays featured even when a better one starts
-- Returns the match, or nil if none is in play.
local best = redis.call('ZREVRANGE', KEYS[2], 0, 0, 'WITHSCORES')
local current = redis.call('GET', KEYS[1])
local merit = current and tonumber(redis.call('ZSCORE', KEYS[2], current) or '')
if merit and merit >= math.min(tonumber(ARGV[1]), tonumber(best[2])) then
  return current
end
if best[1] then
  redis.call('SET', KEYS[1], best[1])
end
return best[1]
