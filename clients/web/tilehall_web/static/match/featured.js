// `#/tv`: whichever match the featured channel shows.

import { eachPhase, succession } from "./following.js";
import { showNotice } from "./page.js";
import { showPlay } from "./play.js";

/** @import { App } from "../app/app.js" */
/** @import { Match } from "../client/client.js" */

/** @type {(app: App, root: HTMLElement, params: unknown, signal: AbortSignal) => Promise<void>} */
export async function show(app, root, _params, signal) {
  const games = await app.games;
  if (signal.aborted) return;
  const next = succession(signal);
  /** @param {Match | null} match */
  function tune(match) {
    const programme = next();
    const info = games.find(({ name }) => name === match?.view.game);
    if (match && info) eachPhase(match, (phase) => showPlay(app, root, match, info, phase), programme);
    else showNotice(app, root, "Nothing is on just now", "The best public match appears here as soon as one starts.");
  }
  app.client.on("featured", tune, signal);
  signal.addEventListener("abort", () => app.client.feature(false).catch(() => {}));
  await app.client.feature(true);
}
