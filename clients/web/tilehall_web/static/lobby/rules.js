/** @param {string} _game */
export function showRules(_game) {}
