package cli

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestAccountsAndDeadStemsSurviveABreak(t *testing.T) {
	inKeptMaps(t, map[string]string{
		"trees.csv":  "tag,x,y,dbh_cm,species\nA1,10,10,30,oak\nA2,20,10,20,oak\nA3,30,30,15,birch\nA4,70,10,12,oak\n",
		"stands.asc": "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 50\n4 5\n",
		"plan.toml": "[world]\nwidth = 100\nheight = 50\n[accounts]\ndead_stems = true\n[environment.stands]\nraster = 'stands.asc'\n" +
			"[[events]]\nkind = 'thin'\nyear = 1\nbasal_area = 0.4\nspecies = 'oak, beech'\nstands = [4]\n" +
			"[[events]]\nkind = 'clear'\nyear = 3\n",
	})
	const start = "run plan.toml --plants trees.csv --leave-out pictures "
	wealdRuns(t, start+"--steps 4 --out whole")
	wealdRuns(t, start+"--steps 2 --out broken")
	dead := columnsOf(t, "whole/dead-stems.csv")
	if dead["tag"][0] != "A2" || dead["cause"][0] != "thin" || dead["step"][0] != "1" || dead["dbh_cm"][0] != "20.0" || len(dead["tag"]) != 4 {
		t.Errorf("the dead are %v", dead)
	}
	if removals := columnsOf(t, "whole/summary.csv")["removals_ha"]; !slices.Equal(removals[:3], []string{"0.0", "2.0", "0.0"}) {
		t.Errorf("the removals are %v", removals)
	}

	// A run that is killed leaves lines beyond its checkpoint, and perhaps the start of another.
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	putText(t, "broken/accounts.csv", read("whole/accounts.csv"))
	putText(t, "broken/dead-stems.csv", read("broken/dead-stems.csv")+"1")
	putText(t, "stands.asc", "the checkpoint has its values")
	wealdRuns(t, "run --resume broken --steps 4")
	for _, name := range []string{"accounts.csv", "dead-stems.csv"} {
		if got, want := read("broken/"+name), read("whole/"+name); got != want || !strings.Contains(got, "\n3,") {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
}
