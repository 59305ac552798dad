// The form for changing a run.

import { element, find, make } from "./dom.js";
import { onKeys } from "./keys.js";
import { say } from "./notice.js";

/** @param {import("./server.js").About} about @param {import("./forest.js").Forest} forest @param {import("./orders.js").Orders} orders */
export function setUpChanges(about, forest, orders) {
	const { offers } = about;
	if (!offers) return;
	const form = find("change", HTMLFormElement), kind = find("kind", HTMLSelectElement);
	const number = (/** @type {string} */ id) => make("input", { id, type: "number", step: "any", required: true });
	const usualRadius = Number((Math.min(about.width, about.height) / 8).toPrecision(1));
	const amount = number("amount"), radius = Object.assign(number("radius"), { min: "0.01", value: String(usualRadius) });
	const species = make("select", { id: "species" }, ...about.species.map(({ label }) => new Option(label, label)));
	const where = make("select", { id: "where" }, new Option("In a circle", "circle"), new Option("Everywhere", "everywhere"));
	const radiusLabel = make("label", {}, `Radius (${about.length})`, radius);

	const offer = () => offers[kind.selectedIndex];
	const placed = () => offer().placed && where.value === "circle";
	let aiming = false;
	/** While the form is unfinished there is no circle, and a click asks for what it lacks. */
	const showAim = () => forest.aim(aiming ? { radius: radius.validity.valid ? radius.valueAsNumber : 0, chosen: apply } : null);
	const aim = (/** @type {boolean} */ wanted) => {
		if (wanted || aiming) say(wanted ? "Click the place, or pan to it and press Enter. Esc cancels." : "", 0);
		aiming = wanted;
		showAim();
	};
	const apply = async (/** @type {{x: number, y: number}} */ place) => {
		if (!form.reportValidity()) return;
		aim(false);
		const everywhere = !placed();
		const change = { ...place, kind: offer().kind, everywhere, radius: everywhere ? 0 : radius.valueAsNumber, species: species.value, amount: amount.valueAsNumber };
		const status = await orders.send({ action: "change", change });
		if (status && !status.playing) say(`This happens in ${about.step} ${status.step + 1}: press Step or Play.`);
	};
	const showPlace = () => {
		radiusLabel.hidden = radius.disabled = !placed();
		element("apply").textContent = placed() ? "Place…" : "Apply";
		aim(false);
	};
	const lay = () => {
		[amount.value, where.value] = [String(offer().usual), "circle"];
		const { least, most } = offer();
		[amount.min, amount.max] = least < most ? [String(least), String(most)] : ["", ""];
		element("amounts").replaceChildren(
			...(offer().species ? [make("label", {}, "Species", species)] : []),
			...(offer().amount ? [make("label", {}, offer().amount, amount)] : []),
			...(offer().placed ? [make("label", {}, "Where", where), radiusLabel] : []));
		showPlace();
	};

	kind.append(...offers.map((each) => new Option(each.label, each.kind)));
	kind.onchange = lay;
	where.onchange = showPlace;
	radius.oninput = showAim;
	element("apply").onclick = (event) => event.detail < 2; // a double click makes one change
	form.onsubmit = (event) => {
		event.preventDefault();
		if (placed()) {
			aim(true);
			element("canvas").focus();
		} else {
			apply({ x: 0, y: 0 });
		}
	};
	onKeys({ Escape: () => aim(false) });
	element("changing").hidden = false;
	lay();
}
