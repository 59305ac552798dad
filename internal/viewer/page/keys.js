// The page's keys, and which of them the control with the focus keeps.

import { isConnected } from "./link.js";

/** @typedef {Record<string, (event: KeyboardEvent) => void>} Keys */

/** Whether the focus was last moved by Tab, and not by the pointer. */
let tabbed = false;

addEventListener("keydown", (event) => (tabbed ||= event.key === "Tab"), true);
addEventListener("pointerdown", () => (tabbed = false), true);
// A control that was worked by the pointer gives up the focus, or Enter and the arrows would work it again.
addEventListener("click", () => letGoOf("button, a, [type=radio], [type=checkbox]"));
addEventListener("change", () => letGoOf("select"));

/** @param {string} controls */
function letGoOf(controls) {
	const focused = document.activeElement;
	if (!tabbed && focused instanceof HTMLElement && focused.matches(controls) && !focused.closest("dialog")) focused.blur();
}

/** @param {KeyboardEvent} event */
function isForTheControl({ key, target }) {
	if (!(target instanceof Element)) return false;
	if (target.matches("[type=number]")) return /^[\d+\-e]$/i.test(key);
	return key === " " && tabbed && target.matches("button, input, select");
}

/**
 * Listens for keys anywhere on the page.
 * @param {Keys} keys
 */
export function onKeys(keys) {
	addEventListener("keydown", (event) => {
		if (isConnected() && !document.querySelector("dialog[open]") && !isForTheControl(event)) press(event, keys);
	});
}

/** @param {KeyboardEvent} event @param {Keys} keys */
export function press(event, keys) {
	const act = keys[event.key] ?? keys[event.key.toLowerCase()];
	if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
	event.preventDefault();
	act(event);
}
