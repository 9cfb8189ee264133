import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { askName } from "./naming.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export function header(app) {
  const links = [
    h("a", { href: "#/", "data-section": "" }, "Play"),
    h("a", { href: "#/tv", "data-section": "tv" }, "Watch"),
    h("a", { href: "#/leaderboard", "data-section": "leaderboard" }, "Leaders"),
  ];
  const mark = () => {
    const section = location.hash.split("/")[1] ?? "";
    document.body.dataset.section = section;
    for (const link of links) link.ariaCurrent = link.dataset.section === section ? "page" : null;
  };
  addEventListener("hashchange", mark);
  mark();

  const logo = h("img", { src: "static/favicon.svg", alt: "", width: 30, height: 30 });
  return h(
    "header",
    { class: "masthead" },
    h("a", { class: "brand", href: "#/", "aria-label": "Tilehall" }, logo, h("span", {}, "Tilehall")),
    h("nav", { "aria-label": "Main" }, links),
    themeSwitch(app),
    nameButton(app),
  );
}

/** @param {App} app */
function nameButton(app) {
  const button = h("button", { class: "me", onclick: () => askName(app) });
  const draw = () => {
    fill(button, icon("person"), h("bdi", {}, app.identity.name));
    button.ariaLabel = `You are ${app.identity.name}`;
  };
  app.identity.on("welcome", draw);
  draw();
  return button;
}

/** @param {App} app */
function themeSwitch({ prefs }) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  const theme = () => prefs.get("theme", "") || usual();
  const other = () => (theme() === "dark" ? "light" : "dark");
  const draw = () => {
    document.documentElement.dataset.theme = theme();
    fill(button, icon(other() === "dark" ? "moon" : "sun"));
    button.title = button.ariaLabel = `Switch to the ${other()} theme`;
  };
  const flip = () => {
    // Switching back to the system's theme means following the system again.
    prefs.set("theme", other() === usual() ? "" : other());
    draw();
  };
  const button = h("button", { class: "icon-button", onclick: flip });
  system.addEventListener("change", draw);
  prefs.watch("theme", draw);
  draw();
  return button;
}
