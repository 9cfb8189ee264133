/**
 * Keeps the second half of a double click from pressing what the first half put under the pointer.
 * @param {HTMLElement} element one whose content has just appeared
 */
export function ignoreTrailingClick(element) {
  let fresh = true;
  /** @param {MouseEvent} event */
  const check = (event) => {
    fresh &&= event.detail > 1;
    if (!fresh) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  element.addEventListener("click", check, { capture: true });
}
