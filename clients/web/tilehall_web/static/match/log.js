import { h } from "../ui/dom.js";
import { deed, nameOf } from "./words.js";

/** @import { View } from "../client/types.js" */

/**
 * The list of moves.
 * @param {number | null} you
 */
export function moveLog(you) {
  const list = h("ol", { tabindex: 0, "aria-label": "Moves" });
  return {
    element: h("div", { class: "log" }, h("h2", {}, "Moves"), list),
    /** @param {View} view */
    draw(view) {
      const following = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
      while (list.children.length > view.events.length) list.lastElementChild?.remove();
      for (const event of view.events.slice(list.children.length)) {
        list.append(
          h(
            "li",
            { class: event.hit ? "hit" : null, value: event.seq },
            h("b", {}, nameOf(view, event.seat, you)),
            " ",
            deed(view, event),
          ),
        );
      }
      if (following) list.scrollTop = list.scrollHeight;
    },
  };
}
