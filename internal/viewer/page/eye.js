// Where the user is looking from.

import { clamp, elevations, fitted, kept, panned, zoomed } from "./camera.js";

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {"world" | "height" | null} Hold What the camera keeps in the picture as plants grow, until the user moves it.
 */

/** From the side, the ground lies this share of the picture's height below the middle. */
const groundBelow = 0.35;

export class Eye {
	/** @type {Hold} */
	#hold;
	/** Changes only by leaps, so that the picture does not shake. */
	#tallest = 0;

	/** @param {import("./server.js").About} world @param {() => void} moved */
	constructor(world, moved) {
		this.world = world;
		this.moved = moved;
		this.#hold = world.flat ? "height" : "world";
		const elevation = world.flat ? elevations.side : elevations.above;
		/** @type {Camera} */
		this.camera = { x: world.width / 2, y: world.height / 2, z: 0, scale: 1, elevation, turn: 0, width: 1, height: 1 };
	}

	/** @param {Camera} camera @param {Hold} hold */
	#take(camera, hold = null) {
		const whole = fitted(camera, this.world, this.#tallest);
		if (hold === "world") camera = whole;
		if (hold === "height") camera = { ...camera, scale: this.#scaleForHeight(camera) };
		if (hold && camera.elevation === elevations.side) camera = { ...camera, z: Math.max(groundBelow * camera.height * camera.scale, whole.z) };
		[this.#hold, this.camera] = [hold, kept(camera, this.world, this.#tallest)];
		this.moved();
	}

	/**
	 * Returns the scale at which the tallest plant fills about half of the picture, unless all the world fits at a finer one.
	 * @param {Camera} camera
	 */
	#scaleForHeight(camera) {
		return Math.min(fitted(camera, this.world, this.#tallest).scale, (2 * this.#tallest) / camera.height || Infinity);
	}

	fitHeight() {
		if (this.camera.elevation === elevations.side) this.#take(this.camera, "height");
	}

	showAll() {
		this.#take(this.camera, "world");
	}

	/** @param {number} width @param {number} height */
	resize(width, height) {
		this.#take({ ...this.camera, width, height }, this.#hold);
	}

	/** @param {number} tallest */
	makeRoomFor(tallest) {
		if (tallest <= this.#tallest && 2 * tallest >= this.#tallest) return;
		const { camera } = this, growth = (1.25 * tallest) / this.#tallest;
		this.#tallest = 1.25 * tallest;
		if (this.#hold && camera.elevation !== elevations.above) {
			this.#take(camera, this.#hold);
		} else if (camera.elevation === elevations.side && growth > 0 && growth < Infinity) {
			// Trees can grow a thousandfold, and a picture that stood still would end in a gap between two stems.
			const factor = Math.min(growth, Math.max(1, this.#scaleForHeight(camera) / camera.scale));
			this.#take({ ...camera, scale: factor * camera.scale, z: factor * camera.z });
		}
	}

	/** @param {number} across @param {number} down */
	pan(across, down) {
		this.#take(panned(this.camera, across, down));
	}

	/** Returns the row of pixels that a zoom keeps still: the middle one, or from the side, that of the ground if it is in sight. */
	#anchor() {
		const { elevation, height, z, scale } = this.camera;
		return height / 2 + (elevation === elevations.side && z / scale < height / 2 ? z / scale : 0);
	}

	/** @param {number} factor */
	zoom(factor, across = this.camera.width / 2, down = this.#anchor()) {
		const widest = 1.5 * fitted(this.camera, this.world, this.#tallest).scale, closest = Math.min(1e-3, widest / 1000);
		this.#take(zoomed(this.camera, clamp(this.camera.scale / factor, Math.max(closest, 1e-6), widest), across, down));
	}

	/**
	 * A map keeps north at the top, and a flat world has only one side.
	 * @param {number} degrees
	 */
	turn(degrees) {
		if (this.camera.elevation === elevations.above || this.world.flat) return;
		this.#take({ ...this.camera, turn: this.camera.turn + degrees }, this.#hold);
	}

	/**
	 * Looks at the same place, or at a plant, from another height.
	 * @param {number} elevation
	 * @param {import("./server.js").Plant | null} plant
	 */
	tilt(elevation, plant) {
		const span = this.camera.height * this.camera.scale, fromSide = elevation === elevations.side;
		const { x, y } = plant ?? this.camera, middle = plant ? plant.height / 2 : Math.min(this.#tallest, span) / 3;
		const camera = { ...this.camera, x, y, z: fromSide ? Math.max(middle, groundBelow * span) : middle, elevation, turn: elevation === elevations.oblique ? -30 : 0 };
		if (fromSide) this.#take(camera, span > this.#tallest ? "height" : null);
		else this.#take(camera, this.#hold === "world" && !plant ? "world" : null);
	}
}
