// Joins the parts of the page, and keeps them up with the run.

import { setUpChangeList } from "./changelist.js";
import { setUpChanges } from "./changes.js";
import { setUpCharts } from "./charts.js";
import { setUpControls } from "./controls.js";
import { Forest } from "./forest.js";
import { insist } from "./link.js";
import { say } from "./notice.js";
import { Orders } from "./orders.js";
import { showPasses } from "./passes.js";
import * as server from "./server.js";

// The browser may share its cores with the run, so it does little while that plays.
const restMilliseconds = 50, panelMilliseconds = 500;

async function watch() {
	const { answer: about } = await insist(server.about);
	let { answer: latest } = await insist(() => server.statusAfter(0)), panelsShown = 0;
	const orders = new Orders(show), forest = new Forest(about, latest);
	const showControls = setUpControls(about, orders), refreshCharts = setUpCharts(about);
	setUpChanges(about, forest, orders);
	const showChanges = setUpChangeList(about, orders);

	/** @param {server.Status} status */
	function show(status) {
		if (status.version < latest.version) return latest; // an order's answer overtook it
		latest = status;
		showControls(status);
		forest.follow(status);
		if (!status.playing || performance.now() - panelsShown > panelMilliseconds) {
			panelsShown = performance.now();
			showChanges(status);
			showPasses(status.passes);
			refreshCharts();
		}
		return status;
	}

	show(latest);
	for (;;) {
		// A hidden tab gets no animation frames, and so asks for nothing.
		await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), restMilliseconds));
		const { answer, again } = await insist((again) => server.statusAfter(again ? 0 : latest.version));
		if (again) forest.frames.refresh();
		if (again || answer.version !== latest.version) show(answer);
	}
}

watch().catch((error) => say(error.message, 0, true));
