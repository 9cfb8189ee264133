import { h } from "./dom.js";

/** @typedef {{name: string, player: string, bot?: boolean}} Named */

/**
 * Enough of a player's id to tell them from another of the same name.
 * @param {Named} player
 */
export const shortId = ({ player }) => `#${player.slice(0, 4)}`;

/**
 * A name, marked if it is a bot's, that leads to the player's page.
 * @param {Named} player
 * @param {{among?: (Named | null)[], link?: boolean}} [options] The short id is added if another `among` has the name.
 */
export function nameTag(player, { among = [], link = true } = {}) {
  const twin = among.some((other) => other?.name === player.name && other.player !== player.player);
  return h(
    link ? "a" : "span",
    { class: "name-tag", href: link && `#/player/${player.player}`, title: `${player.name} ${shortId(player)}` },
    h("bdi", {}, player.name),
    twin && h("small", {}, shortId(player)),
    player.bot && h("span", { class: "bot-mark" }, "bot"),
  );
}
