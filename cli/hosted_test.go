package cli

import (
	"encoding/csv"
	"os"
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
)

const smallPlot = "testdata/plot.csv"

func cellsOf(t *testing.T, path string) *files.Cells {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return &files.Cells{Header: rows[0], Rows: len(rows) - 1, Append: func(text []byte, row, column int) []byte { return append(text, rows[row+1][column]...) }}
}

func TestAHostGetsWhatTheCommandsPrint(t *testing.T) {
	for _, c := range []struct{ command, flags, hosts string }{
		{"compete", "--index hegyi,bal,overlap,nci --radius 8 --crown-allometry 0.3,0.7", "--index=hegyi --index=bal,overlap,nci --radius=8 --crown_allometry=0.3 --crown_allometry=0.7"},
		{"compete", "--radius 8 --torus --where species=QURO --where species=FASY", "--radius=8 --torus --where=species=QURO --where=species=FASY"},
		{"light", "--elevation 50 --open-edges", "--elevation=50 --open_edges --ground=-"},
	} {
		want, notes, status := runOnStems(t, c.command, smallPlot, c.flags)
		host := &Hosted{Flags: strings.Fields(c.hosts), Stems: cellsOf(t, smallPlot)}
		if err := host.Measure(t.Context(), c.command); err != nil || status != 0 {
			t.Fatal(err, notes)
		}
		var got strings.Builder
		if err := host.Map.WriteCSV(&got, host.Report.Results...); err != nil || got.String() != want {
			t.Errorf("%s: %v\n%.300s\nwant\n%.300s", c.hosts, err, got.String(), want)
		}
		if len(host.Notes) == 0 || (host.Ground != nil) != (c.command == "light") {
			t.Errorf("%s: the notes are %q, and the ground %v", c.hosts, host.Notes, host.Ground)
		}
	}
}

func TestAHostsStemsStartTheCommandsWoodland(t *testing.T) {
	var out strings.Builder
	status := execute(t.Context(), []string{"run", "--plants", smallPlot, "--steps", "0", "--set", "species_map.*=oak", "--out", t.TempDir()}, &out, &out)
	started, err := (&Hosted{Flags: []string{"--set=species_map.*=oak"}, Stems: cellsOf(t, smallPlot)}).Start(t.Context(), "")
	if err != nil || status != 0 {
		t.Fatal(err, out.String())
	}
	defer started.Model.Close()
	if digest, _ := started.Model.Engine().Digest(); !strings.Contains(out.String(), "Digest "+digest) {
		t.Errorf("the host's digest is %s, and the command says\n%s", digest, out.String())
	}
}
