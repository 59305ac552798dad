package files_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/stand"
)

func targetsOf(t *testing.T, table string) (map[string]stand.Target, error) {
	t.Chdir(t.TempDir())
	stems, err := files.ReadStemMap(strings.NewReader("x,y,species\n0,0,oak\n3,4,Red ash\n"), "map", files.StemOptions{Want: []files.Role{files.RoleSpecies}})
	if err == nil {
		err = os.WriteFile("lambda.csv", []byte(table), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stems.LoadTargets("lambda.csv", stand.Exponents{Alpha: 2, Beta: 1})
}

func TestALambdaTableMayBeInAnyOrderAndCase(t *testing.T) {
	want := map[string]stand.Target{
		"oak":     {Exponents: stand.Exponents{Alpha: 2, Beta: 0.5}, Lambda: map[string]float64{"oak": 1, "Red ash": 0.4}},
		"Red ash": {Exponents: stand.Exponents{Alpha: 2, Beta: 1}, Lambda: map[string]float64{"oak": 0.8, "Red ash": 0.9}},
	}
	for _, table := range []string{
		"target,oak,Red ash,beta\noak,1,0.4,0.5\nRed ash,0.8,0.9,\n",
		"BETA,RED ASH,OAK,Target\n0.5,0.4,1,OAK\nNA,0.9,0.8,red ash\n",
		"Effects of oak\n\nsource;like;Red.ash;;oak;β\nTable 2;oak;0,4;oak;1;0,5\nguessed;oak;0,9;Red ash;0,8;\nFitted in 2019\n",
		",oak,elm,Red_ash,beta,remark\noak,1,?,0.4,0.5,\"fitted, n = 20\"\nelm,?,?,?,?,\nRed ash,0.8,?,0.9,,\n",
	} {
		if got, err := targetsOf(t, table); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %v: %v", table, got, err)
		}
	}
}

func TestALambdaTableThatCouldBeMisreadIsRefused(t *testing.T) {
	for table, want := range map[string]string{
		"Neighbours,oak\noak,1\n":      "swap rows and columns",
		"target,oak\noak,1\nOak,2\n":   `line 3: "oak" has a row already`,
		"target,oak,OAK\noak,1,2\n":    `"oak" has two columns`,
		"target,oak\noak,high\n":       `line 2: "high" in column "oak"`,
		"code,QURO,oak\nQURO,1,0.25\n": "none of its rows names a species",
	} {
		if _, err := targetsOf(t, table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
