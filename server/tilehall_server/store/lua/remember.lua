-- Adds a finished match to histories. Each loses its expired matches, and itself expires with its last.
-- KEYS: histories
-- ARGV: the match's mark, the mark before which matches have expired, the match's expiry (Unix ms)
for _, key in ipairs(KEYS) do
  redis.call('ZADD', key, 0, ARGV[1])
  redis.call('ZREMRANGEBYLEX', key, '-', '(' .. ARGV[2])
  if redis.call('PEXPIRETIME', key) < tonumber(ARGV[3]) then
    redis.call('PEXPIREAT', key, ARGV[3])
  end
end
