// Measures over time, a line for each species.

import { swatchKey } from "./caption.js";
import { element, make } from "./dom.js";
import { complain } from "./notice.js";
import * as server from "./server.js";
import { brief, heading } from "./words.js";

const width = 298, height = 104, left = 36, right = width - 4, top = 6, bottom = height - 16;

/**
 * Returns what to call when the run has moved on.
 * @param {server.About} about
 */
export function setUpCharts(about) {
	const colours = new Map(about.species.map(({ label, colour }) => [label, colour]));
	/**
	 * The species that each chart shows.
	 * @type {string[][]}
	 */
	const shown = [];
	const redraws = about.measures.slice(0, 2).map((first, place) => {
		const measure = make("select", { ariaLabel: "Measure" }, ...about.measures.map((name) => new Option(heading(name), name, false, name === first)));
		const latest = make("small"), plot = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `The measure by ${about.step}` });
		const readout = make("div", { className: "card readout", hidden: true });
		element("charts").append(make("figure", {}, make("figcaption", {}, measure, latest), plot, readout));
		let asked = 0;
		/** @type {server.Chart | undefined} */
		let drawn;
		plot.onpointermove = plot.onpointerdown = ({ clientX }) => {
			if (!drawn) return;
			const box = plot.getBoundingClientRect(), share = (((clientX - box.left) / box.width) * width - left) / (right - left);
			readout.replaceChildren(...valuesAt(drawn, share * Math.max(...stepTicks(drawn)), about.step, colours));
			readout.classList.toggle("left", share > 0.5);
			readout.hidden = false;
		};
		plot.onpointerleave = () => (readout.hidden = true);
		const redraw = async () => {
			const turn = ++asked, chart = await server.chart(measure.value);
			if (turn !== asked) return; // answers may overtake each other
			const total = chart.lines.find((line) => line.species === "")?.values.at(-1);
			latest.textContent = typeof total === "number" ? brief(total) : "";
			drawn = chart;
			plot.replaceChildren(...draw(chart, colours));
			shown[place] = chart.lines.map((line) => line.species);
			element("key").replaceChildren(...about.species.filter(({ label }) => shown.flat().includes(label)).map(swatchKey));
		};
		measure.onchange = () => redraw().catch(complain);
		return redraw;
	});
	return () => redraws.forEach((redraw) => redraw().catch(complain));
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function svg(tag, attributes, ...children) {
	const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
	for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
	made.append(...children);
	return made;
}

/**
 * Returns a few round numbers that reach from low to high, or beyond.
 * @param {number} low
 * @param {number} high
 */
function ticks(low, high) {
	const rough = (high - low || 1) / 4, power = 10 ** Math.floor(Math.log10(rough));
	const stride = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
	const first = Math.floor(low / stride), count = Math.max(Math.ceil(high / stride) - first, 1) + 1;
	return Array.from({ length: count }, (_, i) => (first + i) * stride);
}

/**
 * @param {number[]} marks
 * @param {number} from
 * @param {number} to
 * @returns {(value: number) => string}
 */
const axis = (marks, from, to) => (value) => (from + ((value - marks[0]) / (marks[marks.length - 1] - marks[0])) * (to - from)).toFixed(1);

/** @param {server.Chart} chart */
const stepTicks = ({ steps }) => ticks(0, Math.max(steps[steps.length - 1], 4));

/**
 * Lists a chart's values at the step nearest to one, the highest first.
 * @param {server.Chart} chart @param {number} near @param {string} stepName @param {Map<string, string>} colours
 */
function valuesAt({ steps, lines }, near, stepName, colours) {
	const distances = steps.map((step) => Math.abs(step - near)), i = distances.indexOf(Math.min(...distances));
	const ranked = lines.map(({ species, values }) => ({ species, value: values[i] })).sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
	return [make("b", {}, `${stepName} ${steps[i]}`), ...ranked.map(({ species, value }) =>
		swatchKey({ label: `${species || "all"} ${value === null ? "–" : brief(value)}`, colour: colours.get(species) ?? "currentColor" }))];
}

/** @param {server.Chart} chart @param {Map<string, string>} colours */
function draw(chart, colours) {
	const { steps, lines: all } = chart;
	// The whole stand's line would flatten those of its species.
	const lines = all.length > 1 ? all.filter((line) => line.species !== "") : all;
	const values = lines.flatMap((line) => line.values.map((value) => value ?? 0));
	const across = stepTicks(chart), up = ticks(Math.min(0, ...values), Math.max(0, ...values));
	const x = axis(across, left, right), y = axis(up, bottom, top);
	const trace = (/** @type {(number | null)[]} */ line) =>
		line.map((value, i) => (value === null ? "" : `${(line[i - 1] ?? null) === null ? "M" : "L"}${x(steps[i])} ${y(value)}h0`)).join("");
	return [
		...up.map((mark) => svg("line", { x1: left, x2: right, y1: y(mark), y2: y(mark) })),
		...up.map((mark) => svg("text", { x: left - 5, y: y(mark), dy: 3, "text-anchor": "end" }, brief(mark))),
		...across.map((mark, i) => svg("text", { x: x(mark), y: height - 3, "text-anchor": i === across.length - 1 ? "end" : "middle" }, brief(mark))),
		...lines.map(({ species, values }) => svg("path", { d: trace(values), stroke: colours.get(species) ?? "currentColor" })),
	];
}
