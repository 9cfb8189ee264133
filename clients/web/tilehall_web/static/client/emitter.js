/**
 * Named events, each with one value.
 * @template {Record<string, unknown>} Events
 */
export class Emitter {
  #target = new EventTarget();

  /**
   * Calls `listener` at each such event, until `signal` aborts.
   * @template {keyof Events & string} Name
   * @param {Name} name
   * @param {(value: Events[Name]) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(name, listener, signal) {
    this.#target.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /**
   * @template {keyof Events & string} Name
   * @param {Name} name
   * @param {Events[Name]} detail
   */
  emit(name, detail) {
    this.#target.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

/** Lets tasks wait until something about its owner becomes true. */
export class Condition {
  /** @type {(() => void)[]} */
  #waiting = [];

  notify() {
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** @param {() => unknown} holds may throw, which ends the wait */
  async until(holds) {
    while (!holds()) await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
  }
}
