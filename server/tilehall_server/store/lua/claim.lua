-- Gives a house bot service the reserved seats that no living service holds.
-- KEYS: reservations, holders, changes, house bot services
-- ARGV: the service's name
-- Returns {the latest change, {player, reservation, 1 if taken just now, ...}} for every seat that it now holds.
local now = now_ms()
local alive, holders, held = {}, {}, {}
for _, name in ipairs(redis.call('ZRANGEBYSCORE', KEYS[4], now + 1, '+inf')) do
  alive[name] = true
end
local flat = redis.call('HGETALL', KEYS[2])
for index = 1, #flat, 2 do
  holders[flat[index]] = flat[index + 1]
end

flat = redis.call('HGETALL', KEYS[1])
for index = 1, #flat, 2 do
  local player = flat[index]
  local ours = holders[player] == ARGV[1]
  if ours or not alive[holders[player] or ''] then
    if not ours then
      redis.call('HSET', KEYS[2], player, ARGV[1])
    end
    held[#held + 1], held[#held + 2], held[#held + 3] = player, flat[index + 1], ours and 0 or 1
  end
end
local latest = redis.call('XREVRANGE', KEYS[3], '+', '-', 'COUNT', 1)[1]
return {latest and latest[1] or '0-0', held}
