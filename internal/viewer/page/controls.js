// The controls of the run, and what they say of it.

import { choose, element, find, onChoice, setText } from "./dom.js";
import { onKeys } from "./keys.js";
import { say } from "./notice.js";
import { grouped } from "./words.js";

/** @typedef {import("./server.js").Status} Status */

const play = find("play", HTMLButtonElement), step = find("step", HTMLButtonElement), pace = find("pace", HTMLSelectElement);

/**
 * Returns what shows a status.
 * @param {import("./server.js").About} about
 * @param {import("./orders.js").Orders} orders
 */
export function setUpControls(about, orders) {
	/** @type {Status | undefined} */
	let last;
	const showChoices = () => {
		if (!last) return;
		pace.value = String(Math.round(last.pace));
		choose("backend", last.backend);
	};
	document.title = `${about.name} · Weald`;
	setText("name", about.name);
	setText("caveat", about.caveat);
	play.onclick = () => orders.send({ action: last?.playing ? "pause" : "play" });
	step.onclick = () => orders.send({ action: "step" });
	pace.onchange = () => orders.send({ action: "pace", pace: Number(pace.value) }).then(showChoices);
	element("restart").onclick = () => orders.send({ action: "restart" }, "Starting again…");
	onChoice("backend", (backend) => orders.send({ action: "move", backend }, `Moving to the ${backend.toUpperCase()}…`).then(showChoices));
	onKeys({
		" ": () => play.click(),
		// A key that is held down must not queue steps faster than they are taken.
		n: ({ repeat }) => repeat && orders.waiting > 0 ? undefined : step.click(),
	});

	return (/** @type {Status} */ status) => {
		setText("play", status.playing ? "Pause" : "Play");
		setText("steps", `${about.step} ${grouped(status.step)}`);
		setText("population", `${grouped(status.population)} ${status.population === 1 && about.noun === "plants" ? "plant" : about.noun}`);
		setText("device", status.device);
		setText("digest", status.playing ? "when paused" : status.digest);
		play.disabled = step.disabled = status.stuck !== "";
		if (status.stuck !== (last?.stuck ?? "")) {
			say(status.stuck, status.failed ? 0 : 5, status.failed);
		} else if (last?.playing && !status.playing && status.step === status.lastStep) {
			say(`The scenario ends at ${about.step} ${grouped(status.step)}. Press Play to go further.`);
		}
		const chosenAnew = status.pace !== last?.pace || status.backend !== last?.backend;
		last = status;
		if (chosenAnew) showChoices();
	};
}
