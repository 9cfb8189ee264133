/** A request that failed. `code` is one of the protocol's, or `closed` once the client or the match has been left. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "Refusal";
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 * @returns {error is Refusal}
 */
export function refused(error, ...codes) {
  return error instanceof Refusal && codes.includes(error.code);
}
