// The table of Domemo and of Hard Target.

import { h } from "../ui/dom.js";
import { claimOf, inWords, shortly, turnedUp } from "./counting.js";
import { claimControls, guessControls } from "./guessing.js";
import { redraw, styled } from "./region.js";
import { numberTile } from "./tiles.js";

/** @import { Game } from "./games.js" */

/** @type {Game} */
export const domemo = {
  family: "numbers",
  counts: true,
  goal: "Be first to name all your own tiles.",
  out: "named every tile",
  hand,
  middle,
  controls: guessControls,
  tell: ({ move, hit }) => (hit === undefined ? null : `guessed ${claimOf(move)[0][0]}: ${outcome(hit)}`),
  brief: ({ move, hit }) => hit !== undefined && `${claimOf(move)[0][0]}: ${outcome(hit)}`,
};

/** @type {Game} */
export const hardTarget = {
  ...domemo,
  controls: claimControls,
  tell: ({ move, hit }) => (hit === undefined ? null : `claimed ${inWords(claimOf(move))}: ${outcome(hit)}`),
  brief: ({ move, hit }) => hit !== undefined && `${shortly(claimOf(move))}: ${outcome(hit)}`,
};

/** @param {boolean} hit */
const outcome = (hit) => (hit ? "hit" : "miss");

/** @type {Game["hand"]} */
function hand(view, seat, fresh) {
  const numbers = view.state?.hands[seat] ?? Array(view.state?.counts[seat]).fill(null);
  const standing = numbers.map(numberTile);
  const justHit = turnedUp({ ...view, events: fresh }, seat).length;
  // The latest comes first, so that a hit turns the last standing tile over where it is.
  const up = turnedUp(view, seat).map((number, index) => {
    const tile = numberTile(number);
    tile.classList.add("up");
    tile.classList.toggle("flipping", index < justHit);
    tile.setAttribute("aria-label", `${number}, turned up`);
    return tile;
  });
  if (view.result && fresh.length && seat === view.seat) for (const tile of standing) tile.classList.add("flipping");
  return styled(h("div", { class: "tiles" }, standing, up), { count: standing.length + up.length });
}

/** @type {Game["middle"]} */
function middle() {
  const element = h("div", { class: "middle" });
  /** @type {(label: string, tiles: (number | null)[]) => HTMLElement | false} */
  const pile = (label, tiles) =>
    tiles.length > 0 &&
    h("div", { class: "pile" }, h("span", {}, label), h("div", { class: "tiles" }, tiles.map(numberTile)));
  return {
    element,
    /** @param {import("../client/types.js").View} view */
    draw({ state }) {
      const aside = state?.hidden_tiles ?? Array(state?.hidden).fill(null);
      redraw(element, [state?.public, aside], () => [pile("Face up", state?.public), pile("Set aside", aside)]);
    },
  };
}
