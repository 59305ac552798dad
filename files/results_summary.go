package files

import (
	"fmt"

	"github.com/weald-sim/weald/models/woodland"
)

// SummaryHeader returns the first line of a CSV table for [AppendSummary].
func SummaryHeader(model *woodland.Woodland) []byte {
	line := []byte("step,seeds,plants,stems_ha,basal_area_m2_ha")
	for _, species := range model.Species() {
		for _, measure := range []string{"plants_", "stems_ha_", "basal_area_m2_ha_"} {
			line = AppendText(append(line, ','), measure+species.Name)
		}
	}
	return append(line, '\n')
}

// AppendSummary appends a line with the woodland's census: of all species, and then of each.
func AppendSummary(table []byte, model *woodland.Woodland) []byte {
	table = fmt.Appendf(table, "%d,%d", model.World.Steps(), model.Seeds.Len())
	all, bySpecies := model.Census()
	for _, stand := range append([]woodland.Stand{all}, bySpecies...) {
		table = fmt.Appendf(table, ",%d,%.7g,%.7g", stand.Plants, stand.StemsPerHectare, stand.BasalAreaPerHectare)
	}
	return append(table, '\n')
}
