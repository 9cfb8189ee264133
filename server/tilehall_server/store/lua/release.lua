-- Gives up a partition's lease, if it is still ours.
-- KEYS: lease
-- ARGV: fencing token
if redis.call('HGET', KEYS[1], 'token') == ARGV[1] then
  redis.call('HDEL', KEYS[1], 'token', 'until')
end
