package main

import (
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models/woodland"
)

// grouped prints numbers with commas between their thousands.
var grouped = message.NewPrinter(language.BritishEnglish)

func printStart(out io.Writer, r *run.Run) {
	world, edge := r.Model.World, "with closed edges"
	if world.Config().Torus {
		edge = "on a torus"
	}
	fmt.Fprint(out, grouped.Sprintf("%s: %d plants, %.6g m by %.6g m %s, from year %d to %d\n",
		r.Name, r.Model.Plants.Len(), world.Config().Width, world.Config().Height, edge, world.Steps(), r.Scenario.Steps))
	fmt.Fprintf(out, "Running on %s, because %s.\n", world.Choice(), world.Choice().Reason)
}

// progressBar shows only on a terminal, since a log would keep every frame.
func progressBar(out io.Writer, steps int) *progressbar.ProgressBar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		out = io.Discard
	}
	return progressbar.NewOptions(max(steps, 1),
		progressbar.OptionSetWriter(out), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionShowCount(), progressbar.OptionSetDescription("years"), progressbar.OptionClearOnFinish())
}

func printEnd(out io.Writer, r *run.Run, record *run.Record) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(name string, s woodland.Stand) {
		fmt.Fprint(table, grouped.Sprintf("%s\t%d\t%.1f\t%.2f\t\n", name, s.Plants, s.StemsPerHectare, s.BasalAreaPerHectare))
	}
	fmt.Fprint(table, "\nspecies\tplants\tstems/ha\tbasal area m²/ha\t\n")
	all, bySpecies := r.Model.Census()
	for i, species := range r.Model.Species() {
		row(species.Name, bySpecies[i])
	}
	row("all", all)

	fmt.Fprintf(table, "\nStems and basal area are of %g cm dbh and over. %s\n", r.Scenario.MinDBH, run.Caveat)
	if record.PlantSteps > 0 && record.Seconds > 0 {
		fmt.Fprint(table, grouped.Sprintf("%d plant-years in %.2f s: %.2f million a second.\n",
			record.PlantSteps, record.Seconds, float64(record.PlantSteps)/record.Seconds/1e6))
	}
	fmt.Fprintf(table, "Digest %s. The results are in %s\n", record.Digest, r.Folder())
	return table.Flush()
}
