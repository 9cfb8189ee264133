-- Stores all that a batch of commands changed, and then tells the gateways: all of it, or none.
-- KEYS: lease, inbox, outbox, live set, then one key for each write
-- ARGV: fencing token, serial, the last entry handled, the id after it, effects (or ''),
--       then for each write: value ('' deletes), expiry (Unix ms, or 0), live name (or ''), 1 or 0 for live or not,
--       then for each message: channel, payload
-- Returns nil if fenced off, else 1.
local lease = redis.call('HMGET', KEYS[1], 'token', 'serial')
-- The serial differs if Redis went back in time, and the worker's cache holds what Redis no longer does.
if lease[1] ~= ARGV[1] or (lease[2] or '0') ~= ARGV[2] then
  return nil
end

-- Trim first: once a script has written, Redis does not stop it halfway for want of memory.
redis.call('XTRIM', KEYS[2], 'MINID', ARGV[4])
redis.call('HSET', KEYS[1], 'serial', string.format('%.0f', ARGV[2] + 1), 'cursor', ARGV[3])

local at = 6
for index = 5, #KEYS do
  local value, expiry, name, live = ARGV[at], ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]
  if value == '' then
    redis.call('DEL', KEYS[index])
  elseif expiry == '0' then
    redis.call('SET', KEYS[index], value)
  else
    redis.call('SET', KEYS[index], value, 'PXAT', expiry)
  end
  if name ~= '' then
    redis.call(live == '1' and 'SADD' or 'SREM', KEYS[4], name)
  end
  at = at + 4
end

if ARGV[5] ~= '' then
  redis.call('XADD', KEYS[3], '*', '1', ARGV[5])
end
for index = at, #ARGV, 2 do
  redis.call('SPUBLISH', ARGV[index], ARGV[index + 1])
end
return 1
