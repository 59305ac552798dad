package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models"
)

// grouped prints numbers with commas between their thousands.
var grouped = message.NewPrinter(language.BritishEnglish)

func printStart(out io.Writer, r *run.Run) {
	world, about, edge := r.Model.Engine(), r.Model.About(), "with closed edges"
	if world.Config().Torus {
		edge = "on a torus"
	}
	length := func(x float64) string { return strings.TrimSpace(grouped.Sprintf("%.6g %s", x, about.Length)) }
	fmt.Fprint(out, grouped.Sprintf("%s: %d %s, %s by %s %s, from %s %d to %d\n",
		r.Name, r.Model.Population(), about.Noun(r.Model.Population()), length(world.Config().Width), length(world.Config().Height), edge, about.Step, world.Steps(), r.Scenario.Steps))
	var team string
	if size := world.Ranks().Size(); size > 1 {
		team = fmt.Sprintf("%d ranks, the first on ", size)
	}
	fmt.Fprintf(out, "Running on %s%s, because %s.\n", team, world.Choice(), world.Choice().Reason)
}

// progressBar shows only on a terminal, since a log would keep every frame.
func progressBar(out io.Writer, steps int, name string) *progressbar.ProgressBar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		out = io.Discard
	}
	return progressbar.NewOptions(max(steps, 1),
		progressbar.OptionSetWriter(out), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionShowCount(), progressbar.OptionSetDescription(name), progressbar.OptionClearOnFinish())
}

func printEnd(out io.Writer, r *run.Run, record *run.Record) error {
	about, table := r.Model.About(), tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	printSummary(table, record.Measures)
	if record.Steps < r.Scenario.Steps {
		fmt.Fprintf(table, "The run ended before %s %d: %s.\n", about.Step, r.Scenario.Steps, record.Ending)
	}
	if about.Caveat != "" {
		fmt.Fprintln(table, about.Caveat)
	}
	unit := "plant"
	if about.Population != "" {
		unit = "row"
	}
	if record.PlantSteps > 0 && record.Seconds > 0 {
		fmt.Fprint(table, grouped.Sprintf("%d %s-%ss in %.2f s: %.2f million a second.\n",
			record.PlantSteps, unit, about.Step, record.Seconds, float64(record.PlantSteps)/record.Seconds/1e6))
	}
	fmt.Fprintf(table, "Digest %s after %s %d. The results are in %s\n", record.Digest, about.Step, record.Steps, r.Folder())
	return table.Flush()
}

// printSummary prints a table of the measures that go by species, and then the others.
func printSummary(table io.Writer, summary []models.Measure) {
	var names, species, others []string
	cells := map[[2]string]string{}
	for _, m := range summary {
		cells[[2]string{m.Species, m.Name}] = figure(m.Value)
		if m.Species != "" && !slices.Contains(names, m.Name) {
			names = append(names, m.Name)
		}
		if m.Species != "" && !slices.Contains(species, m.Species) {
			species = append(species, m.Species)
		}
	}
	if len(species) > 0 {
		fmt.Fprintf(table, "\nspecies\t%s\t\n", strings.Join(names, "\t"))
		for _, row := range append(species, "") {
			fmt.Fprint(table, cmp.Or(row, "all"), "\t")
			for _, name := range names {
				fmt.Fprint(table, cells[[2]string{row, name}], "\t")
			}
			fmt.Fprintln(table)
		}
	}
	for _, m := range summary {
		if m.Species == "" && !slices.Contains(names, m.Name) {
			others = append(others, m.Name+" "+figure(m.Value))
		}
	}
	fmt.Fprintf(table, "\n%s\n", strings.Join(others, "; "))
}

func figure(value float64) string {
	switch {
	case math.IsNaN(value):
		return "-"
	case value == math.Trunc(value) || math.Abs(value) >= 1000:
		return grouped.Sprintf("%.0f", value)
	case math.Abs(value) < 0.01:
		return fmt.Sprintf("%.2g", value)
	}
	return grouped.Sprintf("%.2f", value)
}
