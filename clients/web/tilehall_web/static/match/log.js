import { finishedHand, isScore } from "../tables/teams.js";
import { h } from "../ui/dom.js";
import { deed, nameOf, sentence } from "./words.js";

/** @import { MatchEvent, View } from "../client/types.js" */

/**
 * The list of moves.
 * @param {number | null} you
 */
export function moveLog(you) {
  const list = h("ol", { tabindex: 0, "aria-label": "Moves" });
  new ResizeObserver(() => list.scrollTo(0, list.scrollHeight)).observe(list);
  return {
    element: h("div", { class: "log" }, h("h2", {}, "Moves"), list),
    /** @param {View} view */
    draw(view) {
      const following = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
      while (list.children.length > view.events.length) list.lastElementChild?.remove();
      list.append(...view.events.slice(list.children.length).map((event) => entry(view, event, you)));
      if (following) list.scrollTop = list.scrollHeight;
    },
  };
}

/** @type {(view: View, event: MatchEvent, you: number | null) => HTMLElement} */
function entry(view, event, you) {
  if (isScore(event)) {
    /** @type {(hand: string[], seat: number) => HTMLElement | null} */
    const held = (hand, seat) =>
      hand.length
        ? h("small", { class: "quiet" }, `${nameOf(view, seat, you)} held ${unbroken(hand.join(", "))}`)
        : null;
    const { number, hands } = finishedHand(view, event);
    return h("li", { class: "scored" }, h("b", {}, `Hand ${number}: `), sentence(view, event, you), hands.map(held));
  }
  const name = h("b", {}, nameOf(view, event.seat, you));
  return h("li", { class: event.hit ? "hit" : null, value: event.seq }, name, " ", h("span", {}, deed(view, event)));
}

/**
 * Keeps a line from breaking inside a tile such as 6-4.
 * @param {string} tiles
 */
const unbroken = (tiles) => tiles.replaceAll("-", "-\u2060");
