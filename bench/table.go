package bench

import (
	"fmt"
	"strconv"

	"github.com/weald-sim/weald/engine"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const tableFormat = "%-8s %10s %10s %19s %8s %11s %9s  %s\n"

// TableHeader names the columns of TableRow.
func TableHeader() string {
	return fmt.Sprintf(tableFormat, "case", "rows", "ms", "(fastest-slowest)", "ns/row", "+transfers", "start-up", "on")
}

// TableRow is a result as a line of text. Transfers and start-up are shown where there is a device to cross to.
func (r Result) TableRow() string {
	transfers, startup := "", ""
	if r.Backend == string(engine.GPU) {
		transfers, startup = figure(r.WithTransfers), figure(r.Startup)
	}
	return fmt.Sprintf(tableFormat, r.Case, grouped(r.Rows), figure(r.Median), "("+figure(r.Fastest)+"-"+figure(r.Slowest)+")",
		figure(r.nanosecondsPerRow()), transfers, startup, r.Label())
}

func (r Result) nanosecondsPerRow() float64 { return r.Median * 1e6 / float64(r.Rows) }

// figure gives three significant digits, or a whole number.
func figure(x float64) string {
	decimals := 0
	for limit := 99.95; x < limit && decimals < 4; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// Overtaking says, for each case and real GPU, from which size it was faster than all CPU results.
func Overtaking(results []Result) []string {
	type contest struct{ name, device string }
	var order []contest
	since := map[contest]int{}
	for _, gpu := range results {
		if gpu.Backend != string(engine.GPU) || gpu.Software {
			continue
		}
		compared, wins := false, true
		for _, cpu := range results {
			if cpu.Backend == string(engine.CPU) && cpu.Case == gpu.Case && cpu.Rows == gpu.Rows {
				compared, wins = true, wins && gpu.Median < cpu.Median
			}
		}
		key := contest{gpu.Case, gpu.Device}
		if _, seen := since[key]; compared && !seen {
			order = append(order, key)
		}
		if compared && !wins {
			since[key] = 0
		} else if compared && since[key] == 0 {
			since[key] = gpu.Rows
		}
	}
	lines := make([]string, len(order))
	for i, key := range order {
		lines[i] = fmt.Sprintf("%s: %s is faster than the CPU from %s rows", key.name, key.device, grouped(since[key]))
		if since[key] == 0 {
			lines[i] = fmt.Sprintf("%s: %s has not overtaken the CPU at the largest size that both ran", key.name, key.device)
		}
	}
	return lines
}

var grouping = message.NewPrinter(language.BritishEnglish)

// grouped writes a count with commas.
func grouped[T int | int64](count T) string { return grouping.Sprint(count) }
