// Paints the last frame where the camera now has it, so that moves show at once, and marks on top.

import { angles, projector } from "./camera.js";
import { element, setText } from "./dom.js";

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {import("./frames.js").Frame} Frame
 * @typedef {import("./server.js").About} About
 * @typedef {import("./server.js").Stroke} Stroke
 * @typedef {{x: number, y: number, radius: number}} Patch
 */

const stillness = matchMedia("(prefers-reduced-motion)");

export class Screen {
	/** @type {Frame | undefined} */
	frame;
	#requested = false;

	/** @param {HTMLCanvasElement} canvas @param {About} world @param {() => {camera: Camera, patches: Patch[], playing: boolean}} wanted */
	constructor(canvas, world, wanted) {
		this.world = world;
		this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		this.wanted = wanted;
	}

	/** @param {Frame} frame */
	show(frame) {
		this.frame?.picture.close();
		this.frame = frame;
		this.repaint();
	}

	repaint() {
		if (!this.#requested) requestAnimationFrame((time) => this.#paint(time));
		this.#requested = true;
	}

	/**
	 * Returns where the frame's picture lies: left, top, and the size of its pixels.
	 * @param {Frame} frame
	 * @param {Camera} camera
	 */
	static placeOf({ shot }, camera) {
		const [across, down] = projector(camera)([shot.x, shot.y, shot.z]), size = shot.scale / camera.scale;
		return [across - (shot.width / 2) * size, down - (shot.height / 2) * size, size];
	}

	/** @param {number} time */
	#paint(time) {
		this.#requested = false;
		const { pen, frame } = this, wanted = this.wanted();
		if (!frame) return;
		// A picture can be slid and stretched, but not turned.
		const camera = wanted.camera.turn === frame.camera.turn && wanted.camera.elevation === frame.camera.elevation ? wanted.camera : frame.camera;
		const [width, height] = [Math.ceil(wanted.camera.width * devicePixelRatio), Math.ceil(wanted.camera.height * devicePixelRatio)];
		if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
		pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
		pen.clearRect(0, 0, width, height);
		const [left, top, size] = Screen.placeOf(frame, camera);
		pen.drawImage(frame.picture, left, top, frame.shot.width * size, frame.shot.height * size);

		const { segments, photons, plant, bar, barLabel } = frame.caption;
		if (segments) outline(pen, lines(camera, segments), 1);
		if (photons) rain(pen, camera, photons, wanted.playing && !stillness.matches ? time : 0);
		if (photons && wanted.playing) this.repaint();
		for (const patch of wanted.patches.flatMap((each) => withLaps(each, this.world))) outline(pen, ring(camera, patch), 2, [7, 5]);
		if (plant) outline(pen, bracket(camera, plant), 2.5);
		setText("scale-length", barLabel);
		element("scale-bar").style.width = `${Math.min(bar / camera.scale, camera.width / 2)}px`;
	}
}

/**
 * Light on dark shows on any ground.
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} path
 * @param {number} width
 * @param {number[]} dashes
 */
function outline(pen, path, width, dashes = []) {
	pen.setLineDash([]);
	Object.assign(pen, { strokeStyle: "#1f2622c0", lineWidth: 2.2 * width }).stroke(path);
	pen.setLineDash(dashes);
	Object.assign(pen, { strokeStyle: "white", lineWidth: width }).stroke(path);
}

/** @param {Camera} camera @param {Stroke[]} strokes */
function lines(camera, strokes) {
	const path = new Path2D(), pixelOf = projector(camera);
	for (const [from, to] of strokes) {
		path.moveTo(...pixelOf(from));
		path.lineTo(...pixelOf(to));
	}
	return path;
}

/**
 * On a torus, a circle that crosses an edge goes on at the opposite one.
 * @param {Patch} patch
 * @param {About} world
 */
function withLaps({ x, y, radius }, { torus, width, height }) {
	const along = (/** @type {number} */ at, /** @type {number} */ length) =>
		torus && at >= 0 && at <= length ? [at - length, at, at + length].filter((lap) => lap + radius > 0 && lap - radius < length) : [at];
	return along(x, width).flatMap((east) => along(y, height).map((north) => ({ x: east, y: north, radius })));
}

/** @param {Camera} camera @param {Patch} patch */
function ring(camera, { x, y, radius }) {
	const path = new Path2D(), pixels = radius / camera.scale;
	path.ellipse(...projector(camera)([x, y, 0]), pixels, pixels * angles(camera).sin, 0, 0, 2 * Math.PI);
	return path;
}

/**
 * Returns the corners of a box around a plant.
 * @param {Camera} camera
 * @param {import("./server.js").Plant} plant
 */
function bracket(camera, { x, y, height, radius }) {
	const path = new Path2D(), { sin, cos } = angles(camera), [across, down] = projector(camera)([x, y, height / 2]);
	const halfWidth = radius / camera.scale + 6, halfHeight = Math.hypot(radius * sin, (height / 2) * cos) / camera.scale + 6;
	const arm = Math.min(halfWidth, halfHeight, 24) / 2;
	for (const [right, below] of [[-1, -1], [1, -1], [-1, 1], [1, 1]]) {
		path.moveTo(across + right * (halfWidth - arm), down + below * halfHeight);
		path.lineTo(across + right * halfWidth, down + below * halfHeight);
		path.lineTo(across + right * halfWidth, down + below * (halfHeight - arm));
	}
	return path;
}

/**
 * Draws photons on their way down rays, and where they land.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Stroke[]} rays
 * @param {number} time
 */
function rain(pen, camera, rays, time) {
	const gap = 70, pixelsPerMillisecond = 0.15, pixelOf = projector(camera), hits = new Path2D();
	pen.setLineDash([]);
	Object.assign(pen, { strokeStyle: "#e69f0030", lineWidth: 1 }).stroke(lines(camera, rays));
	pen.setLineDash([7, gap - 7]);
	for (const [i, ray] of rays.entries()) {
		const lineDashOffset = -(time * pixelsPerMillisecond + 0.618 * gap * i * i) % gap, [across, down] = pixelOf(ray[1]);
		Object.assign(pen, { strokeStyle: "#e69f00", lineWidth: 1.5, lineDashOffset }).stroke(lines(camera, [ray]));
		if (ray[1][2] > 0) {
			hits.moveTo(across, down);
			hits.arc(across, down, 2.2, 0, 2 * Math.PI);
		}
	}
	Object.assign(pen, { fillStyle: "#d55e00", lineDashOffset: 0 }).fill(hits);
}
