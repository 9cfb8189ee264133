// The commitments that this browser saw before each match ended. A record alone could bring a seed and a hash to suit.

/** @import { App } from "../app/app.js" */
/** @import { View } from "../client/types.js" */

const KEPT = 100;

/** @type {(app: App) => [match: string, commitment: string][]} */
function seen(app) {
  const saved = app.prefs.get("commitments", []);
  return Array.isArray(saved) ? saved.filter(Array.isArray).map(([match, commitment]) => [match, commitment]) : [];
}

/** @type {(app: App, match: string) => string | undefined} */
export const seenCommitment = (app, match) => seen(app).find(([id]) => id === match)?.[1];

/** @type {(app: App, view: View) => void} */
export function rememberCommitment(app, { match, commitment, result }) {
  if (!commitment || result || seenCommitment(app, match)) return;
  app.prefs.set("commitments", [...seen(app), [match, commitment]].slice(-KEPT));
}
