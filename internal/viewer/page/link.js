// The connection to the server, which is either sound or plainly lost.

import { element, setText } from "./dom.js";

/** The server gives a status every two seconds at least, even during a long step. */
const patienceMilliseconds = 6000, retryMilliseconds = 500;

const silent = "Weald does not answer, so this is the run as it last was. The page goes on when Weald is back. If weald view was started again, open the new address that it printed.";
const replaced = "The viewer that this page showed has ended. Open the new address that weald view printed.";

/** The error of every request that was under way when the connection was lost, or was made afterwards. */
export class Disconnected extends Error {}

/** Is aborted, with a Disconnected, from the loss of the connection until the next attempt. */
let attempt = new AbortController();

export const isConnected = () => element("lost").hidden;

/** @param {string} why It is empty if the connection is sound. */
function show(why) {
	setText("lost-why", why);
	element("lost").hidden = why === "";
	for (const part of document.querySelectorAll("header, main, aside")) part.toggleAttribute("inert", why !== "");
	if (why) document.querySelector("dialog")?.close();
}

/**
 * Returns what read makes of the server's answer. A refusal is a plain Error, and any other failure loses the connection.
 * @template T
 * @param {string} path
 * @param {(response: Response) => Promise<T>} read
 * @param {object} [question]
 * @param {AbortSignal} [unwanted]
 */
export async function ask(path, read, question, unwanted) {
	const asking = attempt, request = new AbortController(), { signal } = request;
	asking.signal.throwIfAborted();
	for (const end of [asking.signal, unwanted]) end?.addEventListener("abort", () => request.abort(), { signal });
	let refusal, why = silent;
	try {
		const response = await fetch(path, { signal, ...(question && { method: "POST", body: JSON.stringify(question) }) });
		if (response.ok) return await read(response);
		if (response.status === 400) refusal = new Error((await response.text()).trim());
		if (response.status === 404) why = replaced; // the secret is another's
	} catch (error) {
		if (unwanted?.aborted) throw error;
	} finally {
		request.abort(); // which removes the listeners
	}
	if (refusal) throw refusal;
	asking.abort(new Disconnected(why));
	throw asking.signal.reason;
}

/**
 * Asks until there is an answer, and shows meanwhile that the connection is lost. It is for one caller at a time.
 * @template T
 * @param {(again: boolean) => Promise<T>} request
 */
export async function insist(request) {
	for (let again = false; ; again = true) {
		const timer = setTimeout(() => attempt.abort(new Disconnected(silent)), patienceMilliseconds);
		try {
			const answer = await request(again);
			show("");
			return { answer, again };
		} catch (error) {
			if (!(error instanceof Disconnected)) throw error;
			show(error.message);
		} finally {
			clearTimeout(timer);
		}
		await new Promise((resolve) => setTimeout(resolve, retryMilliseconds));
		attempt = new AbortController();
	}
}
