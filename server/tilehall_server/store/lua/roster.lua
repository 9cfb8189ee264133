-- Notes that one process is alive, and lists those that are.
-- KEYS: workers, gateways, house bot services
-- ARGV: the index in KEYS of the caller's kind (0 only reads), its name, ms until it counts as dead
-- Returns {now, workers, gateways, house bot services}, each a flat list of name and expiry.
local now = now_ms()
local kind = KEYS[tonumber(ARGV[1])]
if kind then
  redis.call('ZREMRANGEBYSCORE', kind, '-inf', now)
  redis.call('ZADD', kind, now + ARGV[3], ARGV[2])
end
local reply = {now}
for index, key in ipairs(KEYS) do
  reply[index + 1] = redis.call('ZRANGEBYSCORE', key, now + 1, '+inf', 'WITHSCORES')
end
return reply
