package files_test

import (
	"context"
	"log"
	"os"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/stand"
)

func ExampleLoadStemMap() {
	plot, err := files.LoadStemMap("testdata/stems/unmapped.csv", files.StemOptions{Want: []files.Role{files.RoleDBH}})
	if err != nil {
		log.Fatal(err)
	}
	report, err := stand.Compete(context.Background(), &plot.Stems, stand.Competition{Indices: []stand.Index{stand.Hegyi}, Radius: 10})
	if err != nil {
		log.Fatal(plot.Explain(err))
	}
	if err := plot.WriteCSV(os.Stdout, report.Results...); err != nil {
		log.Fatal(err)
	}
	// Output:
	// tag,gx,gy,dbh,hegyi,edge
	// 007,0,0,20,0.4,true
	// 008,NULL,NULL,23,,
	// 009,3,4,40,0.1,true
}
