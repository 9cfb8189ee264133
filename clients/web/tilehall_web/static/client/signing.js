import { hmacSha256, sha256 } from "./sha256.js";

const encoder = new TextEncoder();

/** @param {Uint8Array | ArrayBuffer} bytes */
const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * An action's `sig`.
 * @param {string} key
 * @param {{match: string, seat: number, seq: number, move: string}} action
 */
export async function sign(key, { match, seat, seq, move }) {
  const secret = encoder.encode(key);
  const text = encoder.encode([match, seat, seq, move].join("\n"));
  const subtle = globalThis.crypto.subtle;
  if (!subtle) return hex(hmacSha256(secret, text));
  const imported = await subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(await subtle.sign("HMAC", imported, text));
}

/**
 * What views must have shown as `commitment`, if a match was dealt from this seed.
 * @param {string} seed in hex
 */
export function commitment(seed) {
  return hex(sha256(Uint8Array.from(seed.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16))));
}

/** Makes a request safe to send again. Unlike `randomUUID`, this works on plain http. */
export function nonce() {
  return hex(globalThis.crypto.getRandomValues(new Uint8Array(12)));
}
