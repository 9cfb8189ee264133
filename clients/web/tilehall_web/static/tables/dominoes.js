// The tables of the three games of dominoes.

import { h } from "../ui/dom.js";
import { Board } from "./board.js";
import { layingControls } from "./laying.js";
import { styled } from "./region.js";
import { Scores } from "./scores.js";
import { domino } from "./tiles.js";

/** @import { Game } from "./games.js" */

/** @type {Game<Board>} */
export const dominoes = {
  family: "pips",
  counts: false,
  goal: "Be first to lay all your tiles.",
  out: "laid every tile",
  hand(view, seat) {
    const held = view.state?.hands[seat];
    const tiles = (held ?? Array(view.state?.counts[seat]).fill(null)).map((tile) => domino(tile, { upright: true }));
    const closed = { class: "tiles closed", role: "img", "aria-label": `${tiles.length} hidden` };
    const row = held ? h("div", { class: "tiles" }, tiles) : h("div", closed, tiles, h("b", {}, tiles.length));
    return styled(row, { count: tiles.length || 1 });
  },
  middle: () => new Board((count) => (count ? `Boneyard: ${count}` : "The boneyard is empty")),
  controls: layingControls,
  tell({ move, tile }) {
    const [verb, laid] = move.split(" ");
    if (verb === "draw") return `drew ${tile ?? "a tile"}`;
    return laid ? `${verb === "open" ? "opened with" : "played"} ${laid}` : null;
  },
  brief({ move }) {
    const [verb, laid] = move.split(" ");
    return laid ? [verb === "open" ? "opened " : "played ", domino(laid)] : verb === "draw" && "drew a tile";
  },
};

/** @type {Game<Board>} */
export const block = {
  ...dominoes,
  goal: "Lay all your tiles, or hold the fewest pips when nobody can play.",
  middle: () => new Board((count) => `Set aside: ${count}`),
};

/** @type {Game<Board>} */
export const partners = {
  ...dominoes,
  goal: "Win hands with the player opposite, until your team reaches the target.",
  middle: () => new Board(null),
  scores: (live) => new Scores(live),
};
