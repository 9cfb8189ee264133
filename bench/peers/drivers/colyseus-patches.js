// Reads Colyseus's state and patches into plain objects. Its own decoder also tracks changes and counts references,
// which costs the generator more than a move costs the server. This knows only what colyseus-state.js needs.

import { decode, OPERATION } from "@colyseus/schema";
import { State } from "../servers/colyseus-state.js";

const SWITCH_TO_STRUCTURE = 255;
// Each deal replaces every structure but the root, so the oldest are out of use.
const STRUCTURES_KEPT = 64;

export class Patches {
  state = {};
  #root = { type: State, value: this.state };
  #structures = new Map();

  /** Applies one frame, whose first byte is its kind. */
  apply(bytes) {
    const at = { offset: 1 };
    let { type, value } = this.#root;
    const shortened = [];
    while (at.offset < bytes.length) {
      const code = bytes[at.offset++];
      if (code === SWITCH_TO_STRUCTURE) {
        const id = decode.number(bytes, at);
        ({ type, value } = id === 0 ? this.#root : this.#structures.get(id));
      } else if (!type.array) {
        const field = type[Symbol.metadata][code & 63];
        value[field.name] = (code & 192) === OPERATION.DELETE ? undefined : this.#read(field.type, bytes, at);
      } else if (code === OPERATION.DELETE) {
        // Places in a patch count the deleted items, so the gaps close only at its end.
        value[decode.number(bytes, at)] = undefined;
        shortened.push(value);
      } else if (code === OPERATION.ADD_BY_REFID) {
        decode.number(bytes, at);
        const item = this.#read(type.array, bytes, at);
        if (!value.includes(item)) value.push(item);
      } else if (code === OPERATION.ADD || code === OPERATION.REPLACE) {
        value[decode.number(bytes, at)] = this.#read(type.array, bytes, at);
      } else {
        throw new Error(`A patch has array operation ${code}, which this reader does not know.`);
      }
    }
    for (const list of shortened) list.splice(0, list.length, ...list.filter((item) => item !== undefined));
  }

  #read(type, bytes, at) {
    if (typeof type === "string") return decode[type](bytes, at);
    const id = decode.number(bytes, at);
    if (!this.#structures.has(id)) {
      this.#structures.set(id, { type, value: type.array ? [] : {} });
      if (this.#structures.size > STRUCTURES_KEPT) this.#structures.delete(this.#structures.keys().next().value);
    }
    return this.#structures.get(id).value;
  }
}
