// Mouse, touch and keys on the picture.

import { element } from "./dom.js";
import { onKeys, press } from "./keys.js";

/**
 * @typedef {import("./eye.js").Eye} Eye
 * @typedef {(pixel?: [number, number]) => void} Tap A key has no pixel.
 */

const zoomStep = 1.6;

/** @param {HTMLCanvasElement} canvas @param {Eye} eye @param {Tap} tap */
export function steer(canvas, eye, tap) {
	byPointer(canvas, eye, tap);
	byKey(canvas, eye, tap);
	element("zoom-in").onclick = () => eye.zoom(zoomStep);
	element("zoom-out").onclick = () => eye.zoom(1 / zoomStep);
	element("zoom-all").onclick = () => eye.showAll();
	element("zoom-fit").onclick = () => eye.fitHeight();
}

/** @param {HTMLCanvasElement} canvas @param {Eye} eye @param {Tap} tap */
function byPointer(canvas, eye, tap) {
	const tapPixels = 5;
	/** @type {Map<number, {x: number, y: number}>} */
	const pointers = new Map();
	let travelled = 0;

	canvas.onpointerdown = (event) => {
		if (event.button !== 0) return;
		canvas.setPointerCapture(event.pointerId);
		travelled = pointers.size > 0 ? Infinity : 0;
		pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
	};
	canvas.onpointermove = (event) => {
		const from = pointers.get(event.pointerId), to = { x: event.offsetX, y: event.offsetY };
		if (!from) return;
		travelled = Math.max(travelled, Math.hypot(to.x - from.x, to.y - from.y));
		if (travelled < tapPixels) return;
		pointers.set(event.pointerId, to);
		const other = [...pointers.values()].find((pointer) => pointer !== to);
		if (other) {
			const apart = (/** @type {typeof to} */ finger) => Math.hypot(finger.x - other.x, finger.y - other.y) + 1;
			eye.zoom(apart(to) / apart(from), other.x, other.y);
		} else if (event.shiftKey) {
			eye.turn((to.x - from.x) / 3);
		} else {
			eye.pan(from.x - to.x, from.y - to.y);
		}
	};
	canvas.onpointerup = (event) => {
		if (pointers.delete(event.pointerId) && travelled < tapPixels) tap([event.offsetX, event.offsetY]);
	};
	canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
	canvas.addEventListener("wheel", (event) => {
		event.preventDefault();
		const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
		eye.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), event.offsetX, event.offsetY); // a pinch comes with ctrlKey
	}, { passive: false });
}

/** @param {HTMLCanvasElement} canvas @param {Eye} eye @param {Tap} tap */
function byKey(canvas, eye, tap) {
	canvas.onkeydown = (event) => {
		const stride = event.shiftKey ? 5 : 60;
		press(event, {
			ArrowLeft: () => eye.pan(-stride, 0),
			ArrowRight: () => eye.pan(stride, 0),
			ArrowUp: () => eye.pan(0, -stride),
			ArrowDown: () => eye.pan(0, stride),
			Enter: () => tap(),
		});
	};
	onKeys({
		"+": () => eye.zoom(zoomStep),
		"=": () => eye.zoom(zoomStep),
		"-": () => eye.zoom(1 / zoomStep),
		0: () => eye.showAll(),
		f: () => eye.fitHeight(),
		q: () => eye.turn(-15),
		e: () => eye.turn(15),
	});
}
