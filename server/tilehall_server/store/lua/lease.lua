-- Takes or renews a partition's lease, and keeps the partition's play clock.
-- KEYS: lease
-- ARGV: fencing token, 1 to take or 0 to renew, lease ms, how far play time may run (Unix ms), refund ms
-- Returns nil if the lease is another's, else {now, paused, resumed, horizon, serial, cursor}.
local now = now_ms()
local lease = redis.call('HMGET', KEYS[1], 'token', 'until', 'paused', 'resumed', 'horizon', 'serial', 'cursor')
local free = tonumber(lease[2] or 0) <= now
if lease[1] ~= ARGV[1] and not (ARGV[2] == '1' and free) then
  return nil
end

local paused, resumed, horizon = tonumber(lease[3] or 0), tonumber(lease[4] or now), tonumber(lease[5] or now)
local next_horizon = tonumber(ARGV[4])
if next_horizon > now then
  if horizon < now then -- the service was down, and now it is back
    -- No more is given back than has run since the last outage, or a run of them would wind play time far back.
    local refund = math.max(0, math.min(tonumber(ARGV[5]), horizon - resumed))
    paused, resumed = paused + now - horizon + refund, now
  end
  horizon = math.max(horizon, next_horizon)
end

local function whole(number) return string.format('%.0f', number) end
redis.call('HSET', KEYS[1], 'token', ARGV[1], 'until', whole(now + ARGV[3]),
  'paused', whole(paused), 'resumed', whole(resumed), 'horizon', whole(horizon))
return {now, paused, resumed, horizon, tonumber(lease[6] or 0), lease[7] or '0-0'}
