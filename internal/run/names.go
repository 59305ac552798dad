package run

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models"
)

// stems are the names of a model's own files, without their steps and extensions.
type stems struct {
	Tables  []string `json:"tables"`
	Rasters []string `json:"rasters"`
}

func stemsOf(model models.Model) (stems, error) {
	s := stems{Tables: model.About().Tables, Rasters: []string{}}
	for _, m := range model.Maps() {
		if m.Result {
			s.Rasters = append(s.Rasters, m.Name)
		}
	}
	if s.Tables != nil {
		return s, nil
	}
	listings, err := model.Listings()
	for _, listing := range listings {
		s.Tables = append(s.Tables, listing.Name)
	}
	return s, err
}

// withEarlier adds the stems of a run that has finished in a folder, which may have been another model's.
func (s stems) withEarlier(folder string) stems {
	var earlier struct{ Results *stems }
	text, err := os.ReadFile(filepath.Join(folder, recordFile))
	if folder == "" || err != nil || json.Unmarshal(text, &earlier) != nil {
		return s
	}
	if earlier.Results == nil { // the first release's runs had no others
		earlier.Results = &stems{Tables: []string{"plants", "grazers"}, Rasters: []string{models.GroundLight}}
	}
	return stems{slices.Concat(s.Tables, earlier.Results.Tables), slices.Concat(s.Rasters, earlier.Results.Rasters)}
}

// resultNames tell a run's files from any others in its folder.
type resultNames struct {
	// any has a group for the step of a snapshot's table or raster, and one for that of its state.
	any *regexp.Regexp
	// ending matches those that a run writes only at its end, and unfinished what files.WriteAtomically leaves if it is killed.
	ending, unfinished *regexp.Regexp
}

// commonNames are those that a run of any model has.
var commonNames = stems{}.names()

func (s stems) names() resultNames {
	oneOf := func(stems []string) string {
		choices := []string{`/`} // which no name has
		for _, stem := range stems {
			choices = append(choices, regexp.QuoteMeta(stem))
		}
		return `(?:` + strings.Join(choices, "|") + `)`
	}
	ending := `run\.json|forest\.png|report\.html|` + oneOf(s.Tables) + `\.csv|` + oneOf(s.Rasters) + `\.(?:asc|tif)`
	all := ending + `|checkpoint\.weald|summary\.csv|accounts\.csv|dead-stems\.csv|` + oneOf(slices.Concat(s.Tables, s.Rasters)) + `-(\d{6,7})\.(?:csv|parquet|asc|tif)|state-(\d{6,7})\.weald`
	return resultNames{
		any: regexp.MustCompile(`^(?:` + all + `)$`), ending: regexp.MustCompile(`^(?:` + ending + `)$`),
		unfinished: regexp.MustCompile(`^\.(?:` + all + `)\.\w+\.tmp$`),
	}
}
