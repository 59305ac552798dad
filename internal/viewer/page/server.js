// What the page asks of the server. The types mirror the Go structs of the same names.

import { ask } from "./link.js";

/**
 * @typedef {{label: string, colour: string}} Swatch
 * @typedef {{title: string, low: number, high: number, log: boolean, colours: string[]}} Ramp
 * @typedef {[number, number, number]} Point East, north and up from the world's lower left corner.
 * @typedef {[Point, Point]} Stroke
 * @typedef {{kind: string, label: string, placed: boolean, species: boolean, amount: string, usual: number, least: number, most: number}} Offer
 * @typedef {{kind: string, everywhere: boolean, x: number, y: number, radius: number, species: string, amount: number}} Change
 * @typedef {{step: number, text: string, x: number, y: number, radius: number, number: number}} RunEvent
 * @typedef {{step: number, rules: {rule: string, own: number, other: number}[] | null}} Passes
 * @typedef {{steps: number[], lines: {species: string, values: (number | null)[]}[]}} Chart
 * @typedef {{x: number, y: number, height: number, radius: number, state: [string, string][]}} Plant
 * @typedef {{action: string, pace?: number, backend?: string, change?: Change, number?: number}} Order
 *
 * @typedef {{name: string, step: string, length: string, caveat: string, width: number, height: number, flat: boolean, torus: boolean,
 *   species: Swatch[], noun: string, ground: string, colourings: string[], maps: string[], measures: string[], offers: Offer[] | null}} About
 * @typedef {{version: number, run: number, step: number, lastStep: number, population: number, playing: boolean,
 *   stuck: string, failed: boolean, pace: number, digest: string, backend: string, device: string, passes: Passes,
 *   changes: RunEvent[] | null, changed: boolean}} Status
 * @typedef {{colour: string, map: string, plants: string, division: string, photons: boolean, picked: string | null}} Layers
 * @typedef {import("./camera.js").Camera & Layers & {samples: number, lossless: boolean}} Shot
 * @typedef {{step: number, seconds: number, tallest: number, hint: string, swatches: Swatch[] | null, ramps: Ramp[] | null, bar: number, barLabel: string,
 *   plant: Plant | null, divisions: string[] | null, segments: Stroke[] | null, photons: Stroke[] | null}} Caption
 */

/** @param {Response} response */
const json = (response) => response.json();

/** @returns {Promise<About>} */
export const about = () => ask("about", json);

/**
 * Waits a little for a status other than a version.
 * @param {number} version
 * @returns {Promise<Status>}
 */
export const statusAfter = (version) => ask(`status?after=${version}`, json);

/** @param {string} measure @returns {Promise<Chart>} */
export const chart = (measure) => ask(`chart?measure=${encodeURIComponent(measure)}`, json);

/** @param {Order} what @returns {Promise<Status>} */
export const order = (what) => ask("order", json, what);

/**
 * Returns the ID of the plant at a pixel, or "".
 * @param {Shot} shot
 * @param {number} across
 * @param {number} down
 * @returns {Promise<string>}
 */
export const pick = (shot, across, down) => ask("pick", json, { shot, across, down });

/** @param {Shot} shot @param {AbortSignal} unwanted @returns {Promise<{caption: Caption, picture: ImageBitmap}>} */
export async function frame(shot, unwanted) {
	const form = await ask("frame", (response) => response.formData(), shot, unwanted);
	return { caption: JSON.parse(String(form.get("caption"))), picture: await createImageBitmap(/** @type {Blob} */ (form.get("picture"))) };
}
