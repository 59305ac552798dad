// Sends orders one at a time, so that they arrive in turn and leave the browser connections for the status.

import { Disconnected } from "./link.js";
import { say } from "./notice.js";
import * as server from "./server.js";

export class Orders {
	/** The number that have not been answered. */
	waiting = 0;
	/** @type {Promise<unknown>} */
	#last = Promise.resolve();

	/** @param {(status: server.Status) => server.Status} answered */
	constructor(answered) {
		this.answered = answered;
	}

	/**
	 * Gives nothing if the order was refused or lost.
	 * @param {server.Order} order
	 * @param {string} [doing] What to say while it is carried out.
	 * @returns {Promise<server.Status | undefined>}
	 */
	async send(order, doing) {
		if (doing) say(doing, 0);
		const answer = this.#last.then(() => server.order(order));
		this.#last = answer.catch(() => {});
		this.waiting++;
		try {
			const status = await answer;
			if (doing) say("");
			return this.answered(status);
		} catch (error) {
			say(error instanceof Disconnected ? "Your last command got no answer, and may not have been carried out." : /** @type {Error} */ (error).message, 12, true);
			return undefined;
		} finally {
			this.waiting--;
		}
	}
}
