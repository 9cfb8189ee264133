/**
 * The match id in what somebody typed or pasted: a code, a link, or a message that holds a link. Null if there is none.
 * @param {string} text
 */
export function matchCode(text) {
  const plain = text.normalize("NFKC").replace(/\p{Cf}/gu, "");
  const linked = /(?:#|%23)\/(?:m|replay|overlay)\/([\w-]+)/i.exec(plain)?.[1];
  const code = (linked ?? plain)
    .replace(/[\s\p{P}\u2212`<>]/gu, "")
    .toUpperCase()
    .replace(/[IL]/g, "1")
    .replace(/O/g, "0");
  return /^[0-9A-TV-Z]{8}$/.test(code) ? code : null;
}
