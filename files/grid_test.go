package files

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
)

func TestGridStartsAtTheTop(t *testing.T) {
	for height, size := range map[float64]string{0.2: "cellsize 0.1", 5: "dx 0.1\ndy 2.5"} {
		raster := engine.Raster{Extent: engine.Extent{Left: 500763.03, Bottom: 5544931, Width: 0.3, Height: height}, Columns: 3, Rows: 2}
		var got strings.Builder
		if err := WriteGrid(&got, raster, []float32{0.25, 2, 3, 4, 5, 6}); err != nil {
			t.Fatal(err)
		}
		if want := "ncols 3\nnrows 2\nxllcorner 500763.03\nyllcorner 5544931\n" + size + "\n4.0 5 6\n0.25 2 3\n"; got.String() != want {
			t.Errorf("got\n%s\nwant\n%s", &got, want)
		}
	}
}
