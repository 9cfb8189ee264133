import { askName } from "../app/naming.js";
import { fill, h } from "../ui/dom.js";
import { nameTag, shortId } from "../ui/names.js";
import { ratingOf } from "./leaderboard.js";
import { pagedList } from "./lists.js";
import { panel } from "./panels.js";
import { pastRow, rowList } from "./rows.js";

/** @import { App } from "../app/app.js" */
/** @import { GameInfo, PastMatch, PlayerPage, Standing } from "../client/types.js" */

/** @type {(app: App, root: HTMLElement, params: {id: string}, signal: AbortSignal) => Promise<void>} */
export async function show(app, root, { id }, signal) {
  fill(root, h("p", { class: "page loading" }, "Loading…"));
  const path = `v1/players/${encodeURIComponent(id)}`;
  const [games, /** @type {PlayerPage} */ player] = await Promise.all([app.games, app.get(`${path}?limit=1`)]);
  if (signal.aborted) return;
  app.title(player.name);

  const matches = pagedList(
    { app, games, signal },
    {
      async path() {
        // Your own page holds your unlisted matches too, once it is asked for with your token.
        if (app.identity.known && (await app.signedIn()).player === player.player) rename.hidden = false;
        return path;
      },
      field: "matches",
      limit: 20,
      empty: "No matches to show.",
      draw: (/** @type {PastMatch[]} */ matches) => rowList(matches.map((match) => pastRow(games, match))),
    },
  );
  const rename = h("button", { class: "link-button", hidden: true, onclick: () => askName(app) }, "Change name");
  fill(
    root,
    h(
      "div",
      { class: "page narrow" },
      h(
        "div",
        {},
        h("h1", {}, nameTag(player, { link: false })),
        h("p", { class: "quiet" }, shortId(player), " ", rename),
      ),
      h(
        "div",
        { class: "rating-cards" },
        games.map((game) => ratingCard(game, player.ratings[game.name])),
      ),
      panel("Past matches", matches),
    ),
  );
}

/** @type {(game: GameInfo, standing?: Standing) => HTMLElement} */
function ratingCard(game, standing) {
  const record =
    standing && `Won ${standing.wins} of ${standing.matches}${standing.provisional ? ", provisional" : ""}`;
  return h(
    "a",
    { class: "card", href: `#/leaderboard/${game.name}` },
    h("span", {}, game.title),
    h("strong", {}, standing ? ratingOf(standing) : "–"),
    h("small", { class: "quiet" }, record ?? "No rated matches"),
  );
}
