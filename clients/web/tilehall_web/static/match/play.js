// A dealt match, from a seat or as a spectator.

import { refused } from "../client/client.js";
import { gameOf, hasTeams } from "../tables/games.js";
import { redraw } from "../tables/region.js";
import { confirm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { commentate } from "./commentary.js";
import { rememberCommitment } from "./commitments.js";
import { iconButton } from "./icons.js";
import { guardClicks, onKeys } from "./input.js";
import { moveLog } from "./log.js";
import { rulesButton, showStage } from "./page.js";
import { reactionMenu } from "./reactions.js";
import { resultPanel } from "./result.js";
import { playSound } from "./sound.js";
import { Table } from "./table.js";
import { nameOf, sentence } from "./words.js";

/** @import { App } from "../app/app.js" */
/** @import { Match } from "../client/client.js" */
/** @import { GameInfo, View } from "../client/types.js" */

/** @type {(app: App, root: HTMLElement, match: Match, info: GameInfo, signal: AbortSignal) => void} */
export function showPlay(app, root, match, info, signal) {
  const { seat } = match.view;
  const game = gameOf(info.name);
  const table = new Table(match.view, { live: true });
  const [log, result] = [moveLog(seat), resultPanel(app, match)];
  const prompt = h("p", { class: "prompt" });
  const facts = h("p", { class: "facts quiet" });
  const dock = h("div", { class: "dock" });
  const counting = () => !!app.prefs.get("counter", true);
  const controls =
    seat === null
      ? null
      : game.controls({ move, redraw: draw, changedUnderPointer: () => guard(), counting }, table.middle);

  const resign = iconButton("resign", "Resign", async () => {
    const losers = hasTeams(info.name) ? "You and your partner" : "You";
    const text = `${losers} will lose this match${match.view.rated ? ", and it is rated" : ""}.`;
    const sure = await confirm({ title: "Resign?", text, action: "Resign", danger: true });
    guard();
    if (sure) match.resign().catch(app.report);
  });
  const counter = toggle(app, "counter", "Count unseen tiles", true, draw);
  const tools = [
    rulesButton(info),
    game.counts && counter,
    toggle(app, "sound", "Sound", false, (on) => on && playSound("turn")),
    seat !== null && reactionMenu((reaction) => match.react(reaction).catch(app.report)),
    resign,
  ];
  const side = [h("p", { class: "goal" }, game.goal), facts, log.element];
  const stage = showStage(root, { title: info.title, tools, table: table.element, dock, side }, signal);
  const guard = guardClicks(stage);

  /** @param {string} chosen */
  function move(chosen) {
    if (!match.view.legal.length) return;
    guard();
    dock.classList.add("sending");
    match
      .act(chosen)
      .catch((error) => refused(error, "stale", "match_over", "closed") || app.report(error))
      .finally(() => dock.classList.remove("sending"));
  }

  /** @param {View} view */
  const playing = (view) => seat !== null && !view.result && !view.players[seat]?.left;

  function draw() {
    const { view } = match;
    const active = playing(view) ? controls : null;
    const hadFocus = stage.contains(document.activeElement);
    resign.hidden = counter.hidden = !active;
    stage.classList.toggle("my-turn", view.legal.length > 0);
    redraw(dock, [!!view.result, !!active], () => (view.result ? result.element : [prompt, active?.element]));
    // The table comes before the controls, so that a tile can fly from where it still is in the hand.
    table.draw(view, active?.hand);
    controls?.draw(view);
    if (view.result) result.draw(view);
    else {
      const [lead, rest] = view.legal.length ? ["Your turn", controls?.prompt(view)] : waiting(view);
      redraw(prompt, [lead, rest], () => [h("b", {}, lead), " ", h("span", {}, rest)]);
    }
    const lostFocus = hadFocus && (!stage.contains(document.activeElement) || document.activeElement === resign);
    if (view.result && lostFocus) result.element.focus({ preventScroll: true });
    const watchers = view.watchers > 0 && `${view.watchers} watching`;
    facts.textContent = [view.rated ? "Rated" : "Not rated", watchers].filter(Boolean).join(" · ");
    log.draw(view);
  }

  rememberCommitment(app, match.view);
  match.on("view", draw, signal);
  draw();
  table.attend(match, signal);
  commentate(app, match, { title: info.title, prompt: (view) => controls?.prompt(view) ?? "" }, signal);
  onKeys((event) => playing(match.view) && !event.repeat && !!controls?.press(event), signal);
}

/**
 * Whose turn it is, and what has just happened.
 * @param {View} view
 */
function waiting(view) {
  const last = view.events.at(-1);
  const lead = `${nameOf(view, view.turn ?? 0, view.seat)} to move`;
  if (view.players[view.seat ?? -1]?.left) return [lead, "You are out. The others play on."];
  return [lead, last ? sentence(view, last, view.seat) : gameOf(view.game).goal];
}

/** @type {(app: App, pref: "sound" | "counter", label: string, fallback: boolean, changed: (on: boolean) => void) => HTMLElement} */
function toggle(app, pref, label, fallback, changed) {
  const button = iconButton(pref, label, () => {
    const on = button.ariaPressed !== "true";
    app.prefs.set(pref, on);
    button.ariaPressed = String(on);
    changed(on);
  });
  button.ariaPressed = String(!!app.prefs.get(pref, fallback));
  return button;
}
