// All that the lobby knows of each game: a picture, and how to play. A game that is not here still gets its card.

import { domino, numberTile } from "../tables/tiles.js";
import { h } from "../ui/dom.js";

/**
 * @typedef {object} Guide
 * @property {string} title
 * @property {() => HTMLElement[]} cover
 * @property {() => [string, HTMLElement[]?][]} steps each a sentence or two, and its picture
 * @property {string} credit
 */

/** @type {(...tiles: (number | null)[]) => HTMLElement[]} */
const numbers = (...tiles) => tiles.map(numberTile);

/** @type {(...tiles: string[]) => HTMLElement[]} */
const line = (...tiles) => tiles.map((tile) => domino(tile, { upright: tile[0] === tile[2] }));

/** @type {(caption: string, tiles: HTMLElement[]) => HTMLElement} */
const figure = (caption, tiles) => h("figure", {}, h("div", {}, tiles), h("figcaption", {}, caption));

const UNAFFILIATED =
  "Playte (Gameology Inc.) publishes the edition that we follow. Tilehall is not affiliated with them.";

/** @type {() => [string, HTMLElement[]][]} */
const domemoBasics = () => [
  [
    "There are 28 tiles: one 1, two 2s, and so on up to seven 7s. Some are set aside unseen.",
    [1, 2, 3, 4, 5, 6, 7].map((number) => figure(`×${number}`, numbers(number))),
  ],
  [
    "You see everyone’s tiles but your own. The more of a number you cannot see, the likelier you hold it.",
    [figure("Theirs", numbers(2, 4, 7)), figure("Yours", numbers(null, null, null))],
  ],
];

/** @type {(...tiles: (string | null)[]) => HTMLElement[]} */
const hand = (...tiles) => tiles.map((tile) => domino(tile, { upright: true }));

/** @type {() => [string, HTMLElement[]]} */
const matching = () => [
  "On your turn, lay a tile at either end, so that the halves that touch are equal.",
  [figure("The ends are 2 and 3", line("2-5", "5-5", "5-3")), figure("This fits", line("3-4"))],
];

/** @type {Record<string, Guide>} */
const GUIDES = {
  domemo: {
    title: "Domemo",
    cover: () => numbers(null, 3, null, 5, 7),
    steps: () => [
      ...domemoBasics(),
      [
        "On your turn, name a number. If you hold it, one such tile turns face up. With two or three players, a hit earns one more guess.",
        [figure("“5” is a hit", numbers(null, 5, null)), figure("“1” is a miss", numbers(null, null, null))],
      ],
      ["The first to turn up all their tiles wins. Listen to the others’ guesses: they can see yours."],
    ],
    credit: `Domemo is by Alex Randolph. ${UNAFFILIATED}`,
  },
  "domemo-hard": {
    title: "Hard Target",
    cover: () => numbers(null, null, 7, 7, 7),
    steps: () => [
      ...domemoBasics(),
      [
        "On your turn, name a number and exactly how many of it you still hold. If you are right, they all turn face up.",
        [figure("“Two 7s”: hit", numbers(null, 7, 7)), figure("“One 7”: miss", numbers(null, null, null))],
      ],
      ["You may claim several numbers at once. If any part is wrong, it all misses, and nobody says which part."],
      ["There is one guess a turn. The first to turn up all their tiles wins."],
    ],
    credit: `Domemo is by Alex Randolph, and its Hard Target variant by Evan Song. ${UNAFFILIATED}`,
  },
  dominoes: {
    title: "Dominoes",
    cover: () => line("2-5", "5-5", "5-3"),
    steps: () => [
      [
        "You get five tiles, which only you see. The highest double in any hand opens the line.",
        [figure("Your hand", hand("1-0", "3-2", "4-3", "5-1", "6-4"))],
      ],
      matching(),
      ["If nothing fits, draw one tile, and play it if it fits. With none left to draw, you pass."],
      ["The first to lay their last tile wins. If nobody can play, the fewest pips in hand wins."],
    ],
    credit: "Dominoes is traditional. We follow the Printworks rule sheet.",
  },
  "dominoes-block": {
    title: "Block dominoes",
    cover: () => line("6-1", "1-4"),
    steps: () => [
      [
        "Two play, with seven tiles each. The other 14 are set aside unseen. Any tile opens the line.",
        [figure("Your hand", hand("1-0", "2-2", "3-2", "4-3", "5-1", "6-0", "6-4"))],
      ],
      matching(),
      ["Nobody draws. If nothing fits, you pass, which tells your opponent which numbers you lack."],
      [
        "The first to lay their last tile wins. If neither can play, the fewer pips in hand win.",
        [figure("6 pips win", hand("1-0", "3-2")), figure("10 pips lose", hand("6-4"))],
      ],
    ],
    credit: "Block dominoes is traditional.",
  },
  "dominoes-partners": {
    title: "Partner dominoes",
    cover: () => hand("6-6", null, "6-3", null),
    steps: () => [
      [
        "Four play, with seven tiles each. Your partner sits opposite, and you cannot see each other’s tiles. The 6-6 opens the first hand.",
        [
          figure("You", hand("4-1", "6-6")),
          figure("Opponent", hand(null, null)),
          figure("Partner", hand(null, null)),
          figure("Opponent", hand(null, null)),
        ],
      ],
      matching(),
      ["Nobody draws. If nothing fits, you pass. Remember what the others pass on."],
      [
        "Lay your last tile, and your team scores every pip still held, your partner’s too. You then open the next hand with any tile.",
        [figure("5 + 10 + 8 pips score 23", hand("3-2", "6-4", "4-4"))],
      ],
      [
        "If nobody can play, the team with fewer pips scores them all. The first team to reach the target, usually 200, wins.",
      ],
    ],
    credit: "Partner dominoes is traditional.",
  },
};

/** @type {(game: string) => Guide | undefined} */
export const guideTo = (game) => GUIDES[game];
