package woodland

import (
	_ "embed"
	"encoding/csv"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/models/keys"
)

// scbiSpecies is the species.csv of the command in docs/fitting.md. The other values of [SCBI] are from its scenario.toml.
//
//go:embed scbi.csv
var scbiSpecies string

// SCBI returns a broadleaved forest in Virginia, fitted to the censuses of 2008 and 2013 in the ForestGEO plot of the Smithsonian
// Conservation Biology Institute. Those are by the plot's team, under CC BY 4.0: github.com/SCBI-ForestGEO/SCBI-ForestGEO-Data.
// Its first plants stand at random, with each species' number and about its basal area of 2013.
func SCBI() Config {
	c := Default()
	c.Note = "The species are fitted to censuses of the SCBI ForestGEO plot, by its team, under CC BY 4.0: github.com/SCBI-ForestGEO/SCBI-ForestGEO-Data."
	c.Plants, c.Density = 45355, 0.1765
	c.Light.Latitude, c.Light.SmallestShade, c.Light.Memory = 38.9, 0.03, 8
	n := &c.Competition
	n.Radius, n.Alpha, n.Beta, n.Gamma, n.OtherSpecies, n.StressVigour = 12, 1.229, 0.9773, -0.5938, 0.1699, 0.08937
	c.Species, c.SpeciesMap = speciesIn(scbiSpecies), map[string]string{"*": "other"}
	return c
}

// speciesIn reads a table that is built in, and so known to be sound.
func speciesIn(table string) (species []Species) {
	rows, _ := csv.NewReader(strings.NewReader(table)).ReadAll()
	for _, row := range rows[1:] {
		s := Species{Name: row[0]}
		for _, field := range keys.Fields(reflect.TypeFor[Traits]()) {
			if column := slices.Index(rows[0], keys.Name(field)); column >= 0 {
				value, _ := strconv.ParseFloat(row[column], 32)
				reflect.ValueOf(&s.Traits).Elem().FieldByIndex(field.Index).SetFloat(value)
			}
		}
		s.Complete()
		species = append(species, s)
	}
	return species
}
