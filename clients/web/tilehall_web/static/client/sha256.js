// SHA-256 (FIPS 180-4) and HMAC (RFC 2104), for pages on plain http, where browsers withhold `crypto.subtle`.

const BLOCK = 64;

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, _, all) =>
  all.every((other) => other >= number || number % other !== 0),
);

/**
 * The first 32 bits after the point of a root, which is how the standard defines its constants.
 * It uses integers, because engines may round `Math.cbrt` differently.
 * @param {number} prime
 * @param {bigint} degree
 */
function rootFraction(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit > 0n; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return Number(BigInt.asUintN(32, root));
}

const START = PRIMES.slice(0, 8).map((prime) => rootFraction(prime, 2n));
const ROUND = PRIMES.map((prime) => rootFraction(prime, 3n));

/** @type {(word: number, bits: number) => number} */
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK) * BLOCK);
  const input = new DataView(padded.buffer);
  padded.set(message);
  padded[message.length] = 0x80;
  input.setBigUint64(padded.length - 8, BigInt(message.length) * 8n);

  let state = START;
  const words = new Int32Array(64);
  for (let at = 0; at < padded.length; at += BLOCK) {
    let [a, b, c, d, e, f, g, h] = state;
    for (let step = 0; step < 64; step++) {
      words[step] = step < 16 ? input.getInt32(at + 4 * step) : scheduled(words, step);
      const choice = (e & f) ^ (~e & g);
      const majority = (a & b) ^ (a & c) ^ (b & c);
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + choice + ROUND[step] + words[step];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + majority;
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    const worked = [a, b, c, d, e, f, g, h];
    state = state.map((word, index) => (word + worked[index]) | 0);
  }
  return Uint8Array.from(state.flatMap((word) => [word >>> 24, word >>> 16, word >>> 8, word]));
}

/** @type {(words: Int32Array, step: number) => number} */
function scheduled(words, step) {
  const early = words[step - 15];
  const late = words[step - 2];
  const mixed = (turn(early, 7) ^ turn(early, 18) ^ (early >>> 3)) + (turn(late, 17) ^ turn(late, 19) ^ (late >>> 10));
  return words[step - 16] + words[step - 7] + mixed;
}

/** @type {(key: Uint8Array, message: Uint8Array) => Uint8Array} */
export function hmacSha256(key, message) {
  const block = new Uint8Array(BLOCK);
  block.set(key.length > BLOCK ? sha256(key) : key);
  /** @type {(pad: number, rest: Uint8Array) => Uint8Array} */
  const keyed = (pad, rest) => sha256(Uint8Array.from([...block.map((byte) => byte ^ pad), ...rest]));
  return keyed(0x5c, keyed(0x36, message));
}
