// The picture, with the tools that choose what it shows.

import { elevations, groundAt } from "./camera.js";
import { showLegend, showPlant } from "./caption.js";
import { choose, element, find, onChoice } from "./dom.js";
import { Eye } from "./eye.js";
import { Frames } from "./frames.js";
import { steer } from "./gestures.js";
import { onKeys } from "./keys.js";
import { complain } from "./notice.js";
import { Screen } from "./screen.js";
import * as server from "./server.js";
import { heading } from "./words.js";

/** @typedef {{radius: number, chosen: (place: {x: number, y: number}) => void}} Aim */

const canvas = find("canvas", HTMLCanvasElement), photons = find("photons", HTMLInputElement);
const [colour, map, plants, division] = ["colour", "map", "plants", "division"].map((id) => find(id, HTMLSelectElement));

export class Forest {
	/** @type {string | null} */
	#picked = null;
	/** @type {Aim | null} */
	#aim = null;
	/**
	 * Where the pointer is, if it is over the picture.
	 * @type {[number, number] | null}
	 */
	#pointer = null;

	/** @param {server.About} about @param {server.Status} status */
	constructor(about, status) {
		this.status = status;
		this.eye = new Eye(about, () => this.#refresh());
		this.screen = new Screen(canvas, about, () => ({ camera: this.eye.camera, patches: this.#patches(), playing: this.status.playing }));
		this.frames = new Frames(() => ({ camera: this.eye.camera, layers: this.#layers(), playing: this.status.playing }), (frame) => this.#show(frame));
		this.#setUpTools(about);
		steer(canvas, this.eye, (pixel) => this.#tap(pixel).catch(complain));
		canvas.addEventListener("pointermove", (event) => this.#point([event.offsetX, event.offsetY]));
		for (const type of ["pointerleave", "keydown"]) canvas.addEventListener(type, () => this.#point(null));
		const resize = () => this.eye.resize(Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1));
		resize();
		new ResizeObserver(resize).observe(canvas);
	}

	/** @param {server.About} about */
	#setUpTools(about) {
		map.append(...about.maps.map((name) => new Option(heading(name), name)));
		map.disabled = about.maps.length === 0;
		map.value = about.ground;
		colour.append(...about.colourings.map((name) => new Option(heading(name), name)));
		if (about.species.length === 1 && about.noun === "plants" && about.colourings.includes("size")) colour.value = "size";
		element("noun").textContent = about.noun === "plants" ? "Plants" : "Show";
		photons.checked = about.flat;
		element("photons-choice").hidden = !about.flat;
		element("view").hidden = about.flat;
		for (const tool of [colour, map, plants, division, photons]) tool.onchange = () => this.#refresh();
		element("unpick").onclick = () => this.#pick(null);
		onKeys({ Escape: () => this.#pick(null) });
		if (about.flat) return;

		const look = (/** @type {string} */ from) => {
			choose("view", from);
			this.eye.tilt(elevations[/** @type {keyof elevations} */ (from)], (this.#picked && this.screen.frame?.caption.plant) || null);
		};
		choose("view", "above");
		onChoice("view", look);
		onKeys({ 1: () => look("above"), 2: () => look("oblique"), 3: () => look("side") });
	}

	/** @param {server.Status} status */
	follow(status) {
		const last = this.status;
		this.status = status;
		if (status.run !== last.run || status.step !== last.step || status.playing !== last.playing) this.frames.refresh();
		if (!status.playing) this.screen.repaint(); // for the circles of changes
	}

	/**
	 * Has the next tap choose a patch, and not a plant.
	 * @param {Aim | null} aim
	 */
	aim(aim) {
		this.#aim = aim;
		canvas.classList.toggle("aiming", aim !== null);
		this.screen.repaint();
	}

	#refresh() {
		element("zoom-fit").hidden = this.eye.camera.elevation !== elevations.side;
		this.screen.repaint();
		this.frames.refresh();
	}

	/** @returns {server.Layers} */
	#layers() {
		return { colour: colour.value, map: map.value, plants: plants.value, division: division.value, photons: photons.checked, picked: this.#picked };
	}

	/** Returns those of the next step's changes, and the one being aimed. */
	#patches() {
		const coming = (this.status.changes ?? []).filter((change) => change.step === this.status.step + 1 && change.radius > 0);
		return this.#aim ? [...coming, { ...this.#aimedAt(), radius: this.#aim.radius }] : coming;
	}

	/** @returns {[number, number]} */
	#centre() {
		return [this.eye.camera.width / 2, this.eye.camera.height / 2];
	}

	#aimedAt() {
		return groundAt(this.eye.camera, ...(this.#pointer ?? this.#centre()));
	}

	/** @param {[number, number] | null} pixel */
	#point(pixel) {
		this.#pointer = pixel;
		if (this.#aim) this.screen.repaint();
	}

	/** @param {import("./frames.js").Frame} frame */
	#show(frame) {
		const { caption, shot } = frame;
		this.screen.show(frame);
		this.eye.makeRoomFor(caption.tallest);
		showLegend(caption);
		Object.assign(element("hint"), { textContent: caption.hint, hidden: caption.hint === "" });
		if (shot.picked && shot.picked === this.#picked) showPlant(caption, shot.picked);
		// Size classes come and go. They stay on offer, so that the list does not change under the pointer.
		for (const name of caption.divisions ?? []) {
			if (![...division.options].some((option) => option.value === name)) division.append(new Option(name, name));
		}
		division.disabled = division.length === 1;
		canvas.dataset.step = String(caption.step);
	}

	/** @param {[number, number]} [pixel] */
	async #tap(pixel) {
		const { frame } = this.screen, [across, down] = pixel ?? this.#centre();
		if (this.#aim) {
			this.#point(pixel ?? this.#pointer);
			this.#aim.chosen(this.#aimedAt());
		} else if (frame) {
			const [left, top, size] = Screen.placeOf(frame, this.eye.camera);
			this.#pick((await server.pick(frame.shot, (across - left) / size, (down - top) / size)) || null);
		}
	}

	/** @param {string | null} id */
	#pick(id) {
		if (id === this.#picked) return;
		this.#picked = id;
		if (id === null) element("plant").hidden = true;
		this.#refresh();
	}
}
