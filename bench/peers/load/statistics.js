/** The smallest sample that at least `percent` in a hundred do not exceed. */
export function percentile(samples, percent) {
  if (samples.length === 0) throw new RangeError("There are no samples to take a percentile of.");
  return Float64Array.from(samples).sort()[Math.max(0, Math.ceil((samples.length * percent) / 100) - 1)];
}

export function summary(latencies) {
  const [p50_ms, p99_ms, max_ms] = [50, 99, 100].map((percent) => percentile(latencies, percent));
  return { p50_ms, p99_ms, max_ms };
}
