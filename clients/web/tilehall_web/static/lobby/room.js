import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { choice, form, tick } from "../ui/forms.js";

/** @import { App } from "../app/app.js" */
/** @import { Clock, GameInfo } from "../client/types.js" */

/** @type {Record<string, Clock | null>} */
const CLOCKS = {
  None: null,
  "15 s": { turn: 15, reserve: 30 },
  "30 s": { turn: 30, reserve: 60 },
  "2 min": { turn: 120, reserve: 240 },
};

/** @type {(numbers: number[]) => [number, string][]} */
export const counts = (numbers) => numbers.map((number) => [number, number ? String(number) : "None"]);

/** @type {(app: App, game: GameInfo, signal: AbortSignal) => void} */
export function makeRoom(app, game, signal) {
  const last = app.prefs.get("room", {});
  const botsPlace = h("div");
  const players = choice("Players", counts(game.players), last.players, (size) => {
    bots = offerBots(size, Math.min(bots.value, size - 1));
  });
  /** @type {(size: number, chosen: number) => {value: number}} */
  function offerBots(size, chosen) {
    const field = choice("Bots among them", counts([...Array(size).keys()]), chosen);
    fill(botsPlace, field.element);
    return field;
  }
  let bots = offerBots(players.value, 0);
  const clock = choice(
    "Time for a turn",
    Object.keys(CLOCKS).map((name) => [name, name]),
    last.clock,
  );
  const listed = tick("List in the lobby", "Anyone can join or watch.", last.listed === true);
  // Never remembered: it gives tiles away, so it is chosen each time.
  const open = tick("Open hands", "Spectators see every tile.", false);

  async function submit() {
    const options = { game: game.name, players: players.value, bots: bots.value, listed: listed.input.checked };
    app.prefs.set("room", { players: options.players, listed: options.listed, clock: clock.value });
    await app.signedIn();
    if (!dialog.open) return;
    const match = await app.client.create({ ...options, clock: CLOCKS[clock.value], open_hands: open.input.checked });
    if (!dialog.open || signal.aborted) return;
    dialog.close();
    app.go(`#/m/${match.id}`);
  }

  const fields = [players.element, botsPlace, clock.element, listed.element, open.element];
  const dialog = openDialog(`A room for ${game.title}`, form({ action: "Make the room", submit }, fields));
}
