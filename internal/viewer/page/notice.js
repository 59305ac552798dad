// The one line that speaks to the user, over the picture.

import { element } from "./dom.js";
import { Disconnected } from "./link.js";

const notice = element("notice");
let timer = 0;

/**
 * Shows a message, for good if seconds is 0. An empty one takes the last away.
 * @param {string} text
 */
export function say(text, seconds = 5, trouble = false) {
	Object.assign(notice, { textContent: text, hidden: text === "" });
	notice.classList.toggle("trouble", trouble);
	clearTimeout(timer);
	if (seconds > 0) timer = setTimeout(() => (notice.hidden = true), 1000 * seconds);
}

/**
 * A lost connection has a banner of its own.
 * @param {Error} error
 */
export function complain(error) {
	if (!(error instanceof Disconnected)) say(error.message, 12, true);
}
