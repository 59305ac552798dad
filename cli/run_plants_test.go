package cli

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestEachIDOfAMapKeepsItsName(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "map.csv", "ID,treeID,stemID,tag,StemTag,\"plant, no.\",Species,x,y,dbh_cm,humid,status,long_id\n"+
		"a,1,11,2,1,n1,QURO,5,5,20,9,A,18446744073709551615\nb,7,77,7,1,n7,QURO,6,6,20,9,D,7\nc,2,22,1,2,n2,FASY,9,9,30,9,A,3\n")
	wealdRuns(t, "run --plants map.csv --set species_map.*=oak --steps 0 --set output.snapshot_every=1 --set output.format=parquet --out out")
	wealdRuns(t, "run --plants out/plants-000000.parquet --steps 0 --out again")
	want := map[string]string{
		"map_ID": "a c", "treeID": "1 2", "stemID": "11 22", "tag": "2 1", "StemTag": "1 2", "plant, no.": "n1 n2",
		"map_Species": "QURO FASY", "long_id": "id18446744073709551615 id3", "id": "id1 id2", "species": "oak oak", "humid": "",
	}
	for _, folder := range []string{"out", "again"} {
		plants := columnsOf(t, folder+"/plants.csv")
		for name, cells := range want {
			if got := strings.Join(plants[name], " "); got != cells {
				t.Errorf("%s: %s is %q, want %q; the columns are %q", folder, name, got, cells, slices.Sorted(maps.Keys(plants)))
			}
		}
	}
}

func TestARunsPlantsKeepTheirAgesAndGenes(t *testing.T) {
	t.Chdir(t.TempDir())
	wealdRuns(t, "run evolution --set plants=500 --steps 20 --out first")
	wealdRuns(t, "run evolution --plants first/plants.csv --steps 0 --seed 2 --out second")
	first, second := columnsOf(t, "first/plants.csv"), columnsOf(t, "second/plants.csv")
	for name, as := range map[string]string{"age": "age", "gene_growth": "gene_growth", "gene_min_light": "gene_min_light", "id": "map_id"} {
		if len(first[name]) < 100 || !slices.Equal(first[name], second[as]) {
			t.Errorf("%s is not kept", name)
		}
	}
	if printed := wealdRuns(t, "run --plants first/plants.csv --steps 0 --out third"); !strings.Contains(printed, "gene_growth is not read") {
		t.Errorf("without evolution it prints:\n%s", printed)
	}
}

func TestMissingAgesAndGenesAreFilledInAndBadOnesRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	const header, line = "x;y;species;dbh_cm;Age (years);gene_growth\n", "run evolution --plants map.csv --steps 0 --out out --overwrite"
	putText(t, "map.csv", header+"1;1;oak;65,5;0;0\n5;5;oak;65,5;NA;\n8;8;oak;20;33,4;-0,25\n")
	wealdRuns(t, line)
	plants := columnsOf(t, "out/plants.csv")
	if genes := plants["gene_growth"]; !slices.Equal(plants["age"], []string{"0", "139", "33"}) || genes[0] != "0.0" || genes[1] == "0.0" || genes[2] != "-0.25" {
		t.Errorf("the ages are %q, and the genes %q", plants["age"], genes)
	}
	for cells, want := range map[string]string{"-999;0": "line 2: its age is -999", "5;40": "line 2: its gene for growth is 40", "old;0": "--age none"} {
		putText(t, "map.csv", header+"1;1;oak;20;"+cells+"\n")
		if message := wealdFails(t, line); !strings.Contains(message, want) {
			t.Errorf("got %q, want %q", message, want)
		}
	}
	putText(t, "map.csv", header+"1;1;oak;20;old;0\n")
	wealdRuns(t, line+" --age none")
}

func TestAShareBesideAStemMapIsRefusedWithAWayThatWorks(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "map.csv", "x,y,species,dbh_cm\n5,5,oak,20\n")
	const line = "run --plants map.csv --steps 1 --out out --overwrite --set "
	_, advice, _ := strings.Cut(wealdFails(t, line+"species.sorrel.share=50"), "--set ")
	wealdRuns(t, line+strings.NewReplacer(" ", "", `"`, "").Replace(advice))
	if !slices.Contains(columnsOf(t, "out/plants.csv")["species"], "sorrel") {
		t.Errorf("%s brings no sorrel", advice)
	}
}
