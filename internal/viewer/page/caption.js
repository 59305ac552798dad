// The legend, and the picked plant's state.

import { element, make, withStyle } from "./dom.js";
import { brief, heading } from "./words.js";

/** @typedef {import("./server.js").Caption} Caption */

/** @param {Caption} caption */
export function showLegend({ swatches, ramps }) {
	const entries = (swatches ?? []).map(swatchKey);
	const parts = [...(entries.length > 0 ? [make("div", {}, ...entries)] : []), ...(ramps ?? []).map(rampKey)];
	Object.assign(element("legend"), { hidden: parts.length === 0 }).replaceChildren(...parts);
}

/** @param {import("./server.js").Swatch} swatch */
export function swatchKey({ label, colour }) {
	return make("div", {}, withStyle(make("i", { className: "swatch" }), { background: colour }), label);
}

/** @param {import("./server.js").Ramp} ramp */
function rampKey({ title, low, high, log, colours }) {
	const marks = [low, log ? Math.sqrt(low * high) : (low + high) / 2, high];
	return make("div", {},
		make("b", {}, title),
		withStyle(make("div", { className: "ramp" }), { background: `linear-gradient(to right, ${colours})` }),
		make("div", { className: "ends" }, ...marks.map((mark) => make("span", {}, brief(mark)))));
}

/**
 * The picked plant as it was last seen alive.
 * @type {{id: string, step: number, state: [string, string][]} | undefined}
 */
let lastSeen;

/** @param {Caption} caption @param {string} id */
export function showPlant({ plant, step }, id) {
	if (plant) lastSeen = { id, step, state: plant.state };
	const before = lastSeen?.id === id ? [["last seen at step", String(lastSeen.step)], ...lastSeen.state] : [["id", `id${id}`]];
	const state = plant?.state ?? [["state", "not alive at this step"], ...before];
	element("plant-state").replaceChildren(...state.flatMap(([name, value]) => [make("dt", {}, heading(name)), make("dd", {}, value)]));
	element("plant").hidden = false;
}
