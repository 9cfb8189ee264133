-- Adds a seat for the house bots to take, or removes one, and wakes the services that wait.
-- KEYS: reservations, holders, changes
-- ARGV: player, the reservation ('' removes it)
if ARGV[2] == '' then
  redis.call('HDEL', KEYS[1], ARGV[1])
  redis.call('HDEL', KEYS[2], ARGV[1])
else
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('XADD', KEYS[3], 'MAXLEN', 1, '*', '1', '')
end
