// Keeps one gesture to one move.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 32;

/**
 * Swallows the rest of a double click whose first half changed the screen, whatever now lies under the pointer.
 * @param {HTMLElement} element
 * @returns {() => void} to call when the click in hand has changed the screen
 */
export function guardClicks(element) {
  /** @type {MouseEvent | null} */
  let previous = null;
  let armed = false;
  let touch = false;
  element.addEventListener(
    "pointerdown",
    ({ pointerType }) => {
      touch = pointerType !== "mouse";
    },
    true,
  );
  /** @param {MouseEvent} click */
  const repeats = (click) =>
    click.detail > 1 ||
    // Not every browser counts taps.
    (touch &&
      click.detail === 1 &&
      !!previous &&
      click.timeStamp - previous.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(click.x - previous.x, click.y - previous.y) < DOUBLE_TAP_PIXELS);
  /** @param {MouseEvent} click */
  const filter = (click) => {
    if (armed && repeats(click)) {
      click.preventDefault();
      click.stopPropagation();
    } else [armed, previous] = [false, click];
  };
  element.addEventListener("click", filter, true);
  // A held Enter clicks again and again.
  element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  return () => {
    armed = true;
  };
}

/**
 * Hears the keys that are not meant for a field, a dialog or the browser.
 * @param {(event: KeyboardEvent) => boolean} press says whether it used the key
 * @param {AbortSignal} signal
 */
export function onKeys(press, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, select, textarea");
    if (
      typing ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      document.querySelector("dialog[open], .reactions:popover-open")
    )
      return;
    if (press(event)) event.preventDefault();
  };
  document.addEventListener("keydown", listener, { signal });
}
