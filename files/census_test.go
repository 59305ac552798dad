package files_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
)

func censusOf(t *testing.T, text string) *files.Census {
	t.Helper()
	stems, err := files.ReadStemMap(strings.NewReader(text), "census", files.StemOptions{Want: files.StandRoles})
	if err != nil {
		t.Fatal(err)
	}
	census, err := stems.Census(files.CensusOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return census
}

func TestCensusDatesAsPeopleWriteThem(t *testing.T) {
	dated := func(date string) *files.Census {
		return censusOf(t, fmt.Sprintf("id,x,y,dbh_cm,date\n1,1,1,10,%q\n", date))
	}
	for _, c := range []struct{ first, second, refusal string }{
		{first: "2008-10-21", second: "2013-04-21"},
		{first: "2008-10-21T09:30:00Z", second: "2013-04-21 14:00"},
		{first: "21/10/2008", second: "21/04/2013"},
		{first: "10/21/08", second: "4/21/13"},
		{first: "01.10.2008", second: "01.04.2013"},
		{first: "21-Oct-08", second: "Apr 21, 2013"},
		{first: "20081021", second: "20130421"},
		{first: "2008.8", second: "2013,3"},
		{first: "39742", second: "41385"},
		{first: "01/10/2008", second: "01/04/2013", refusal: "could begin with the day or the month"},
		{first: "39742", second: "2013-04-21", refusal: "counts of days"},
	} {
		years, err := dated(c.first).YearsTo(dated(c.second))
		if c.refusal == "" && (err != nil || !(math.Abs(years-4.5) < 0.01)) || c.refusal != "" && !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("from %s to %s: %v years, and %v", c.first, c.second, years, err)
		}
	}
}

func TestJoinFindsTheIDsThatLast(t *testing.T) {
	const unlisted = files.Unlisted
	for name, c := range map[string]struct {
		first, second string
		want          []int
	}{
		"a spreadsheet has dropped the zeros": {
			"tag,x,y,dbh_cm\n007,1,1,10\n008,9,9,10\n009,20,5,10", "tag,x,y,dbh_cm\n9,20,5,11\n7.0,1,1,11", []int{1, unlisted, 0},
		},
		"the rows are numbered anew": {
			"id,tag,x,y,dbh_cm\n1,a,1,1,10\n2,b,9,9,10\n3,c,20,5,10", "id,tag,x,y,dbh_cm\n1,b,9,9,11\n2,c,20,5,11", []int{unlisted, 0, 1},
		},
		"stems are numbered within trees": {
			"tree,stem,x,y,dbh_cm\n1,1,1,1,10\n1,2,1,1,5\n2,1,9,9,10", "tree,stem,x,y,dbh_cm\n2,1,9,9,11\n1,2,1,1,6", []int{unlisted, 1, 0},
		},
		"tags start again in each quadrat": {
			"tag,x,y,dbh_cm\n1,1,1,10\n2,9,9,10\n1,30,5,12", "tag,x,y,dbh_cm\n1,30,5,13\n2,9,9,11", []int{unlisted, 1, 0},
		},
		"one has a new tag, and one has sprouted from a stump": {
			"tag,x,y,dbh_cm\n1,1,1,10\n2,9,9,10\n3,30,5,12", "tag,x,y,dbh_cm\n1,1,1,11\n4,9,9,11\n5,30,5,2", []int{0, 1, unlisted},
		},
		"the plots differ": {"tag,x,y,dbh_cm\n1,1,1,10\n2,9,9,10", "tag,x,y,dbh_cm\n1,40,1,10\n2,9,50,10", nil},
		"there are no ids": {"x,y,dbh_cm\n1,1,10", "x,y,dbh_cm\n1,1,11", nil},
	} {
		rows, _, err := censusOf(t, c.first).Join(censusOf(t, c.second))
		if !slices.Equal(rows, c.want) || c.want == nil && !strings.Contains(fmt.Sprint(err), "--stem-id") {
			t.Errorf("where %s: got %v and %v, want %v", name, rows, err, c.want)
		}
	}
}

func TestHeightsHaveUnitsOfTheirOwn(t *testing.T) {
	for text, refusal := range map[string]string{
		"sp,dbh_cm,height_m\noak,30,22":     "",
		"sp;dbh;height\noak;300;22,0":       "",
		"sp,dbh,height\noak,30,22":          "would be 220 m high",
		"sp,dbh_cm,crown\noak,30,22":        "no height column",
		"sp,dbh_cm,height_m\noak,30,NA":     "no row has both",
		"sp,dbh_cm,height_m\noak,30,broken": "line 2",
	} {
		path := filepath.Join(t.TempDir(), "heights.csv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		m, err := files.LoadHeights(path, files.StemOptions{DBHUnit: "mm"})
		if refusal == "" && (err != nil || math.Abs(m.DBH[0]-30) > 1e-9 || m.Height[0] != 22 || m.SpeciesOf(0) != "oak") || !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
