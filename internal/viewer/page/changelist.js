// The list of a run's changes, and taking them back.

import { element, find, make } from "./dom.js";
import { grouped } from "./words.js";

/** Of the scenario's own events, of which there can be thousands. */
const mostListed = 100;

/**
 * Returns what shows a status, with the latest change first.
 * @param {import("./server.js").About} about
 * @param {import("./orders.js").Orders} orders
 */
export function setUpChangeList(about, orders) {
	const question = find("sure", HTMLDialogElement);
	element("reset").onclick = () => question.showModal();
	element("sure-no").onclick = () => question.close();
	element("sure-yes").onclick = () => {
		question.close();
		orders.send({ action: "reset" }, "Starting again…");
	};

	/** @param {number} number @param {boolean} coming */
	const undoButton = (number, coming) => make("button", {
		className: "quiet",
		title: coming ? "Take this change back" : `Run again to this ${about.step}, without this change`,
		// The second half of a double click would land on the next change.
		onclick: ({ detail }) => detail < 2 && orders.send({ action: "undo", number }, "Undoing…"),
	}, "Undo");

	let shown = "";
	return (/** @type {import("./server.js").Status} */ status) => {
		const all = status.changes ?? [];
		const listed = all.filter(({ number }, i) => number > 0 || i >= all.length - mostListed).map((each) => ({ ...each, coming: each.step > status.step }));
		// A button that was replaced between press and release would miss its click.
		if (JSON.stringify(listed) === shown) return;
		shown = JSON.stringify(listed);
		element("reset").hidden = !status.changed;
		element("changes").replaceChildren(
			...listed.reverse().map(({ step, text, number, coming }) => make("li", { className: coming ? "coming" : "" },
				make("span", {}, make("b", {}, `${about.step} ${step}`), " ", text), ...(number > 0 ? [undoButton(number, coming)] : []))),
			...(all.length > listed.length ? [make("li", {}, `and ${grouped(all.length - listed.length)} earlier events of the scenario`)] : []));
	};
}
