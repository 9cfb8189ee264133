-- Describes a new installation, or reads the description of an old one.
-- KEYS: meta
-- ARGV: format, partitions
-- Returns the stored format and number of partitions.
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('HSET', KEYS[1], 'format', ARGV[1], 'partitions', ARGV[2])
end
return redis.call('HMGET', KEYS[1], 'format', 'partitions')
