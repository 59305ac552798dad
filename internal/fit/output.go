package fit

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models/keys"
	"github.com/weald-sim/weald/models/woodland"
)

// Files are those that [Result.Save] writes.
var Files = []string{"scenario.toml", "species.csv", "fit.json", "report.html"}

// Save writes the fit in a folder.
func (r *Result) Save(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for i, write := range []func(io.Writer) error{r.writeScenario, r.writeSpecies, r.writeJSON, r.writeReport} {
		if err := files.WriteAtomically(filepath.Join(folder, Files[i]), write); err != nil {
			return err
		}
	}
	return nil
}

func (r *Result) writeScenario(w io.Writer) error {
	text, err := r.Scenario.TOML()
	if err == nil {
		_, err = fmt.Fprintf(w, "# Fitted by weald fit to %q.\n# The values that have an interval in species.csv or report.html are fitted. The rest are assumed.\n\n%s", r.Censuses, text)
	}
	return err
}

// writeSpecies gives every trait, and the ends of its interval if it is fitted.
func (r *Result) writeSpecies(w io.Writer) error {
	var text []byte
	for i, species := range r.Scenario.Settings.(*woodland.Config).Species {
		s, header := r.Species[i], "name,stems,stems_with_growth,deaths,recruits,heights"
		row := fmt.Appendf(files.AppendText(nil, s.Name), ",%d,%d,%d,%d,%d", s.Stems, s.Grown, s.Deaths, s.Recruits, s.Heights)
		for _, field := range keys.Fields(reflect.TypeFor[woodland.Traits]()) {
			key := keys.Name(field)
			header, row = header+","+key, fmt.Appendf(row, ",%v", reflect.ValueOf(species.Traits).FieldByIndex(field.Index))
			if j := slices.IndexFunc(s.Values, func(v Value) bool { return v.Key == key }); j >= 0 {
				header, row = header+","+key+"_low,"+key+"_high", fmt.Appendf(row, ",%g,%g", s.Values[j].Low, s.Values[j].High)
			}
		}
		if i == 0 {
			text = fmt.Appendln(text, header)
		}
		text = append(append(text, row...), '\n')
	}
	_, err := w.Write(text)
	return err
}

func (r *Result) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

//go:embed report.html
var reportSource string

func (r *Result) writeReport(w io.Writer) error {
	return chart.Page(reportSource).Execute(w, struct {
		*Result
		Radius float32
		Charts []chart.Chart
	}{r, r.Scenario.Settings.(*woodland.Config).Competition.Radius, []chart.Chart{
		r.heldOutChart(),
		r.sizeChart("Growth by size", "growth (mm a year)", func(s census.Score) census.Pair { return s.Growth }),
		r.sizeChart("Death by size", "deaths (% a year)", func(s census.Score) census.Pair { return s.Deaths }),
	}})
}

func (r *Result) heldOutChart() chart.Chart {
	c := chart.Chart{
		Title: "Observed against predicted growth", Caption: "Each point is the mean of a tenth of the held-out stems. On the dashed line, the two agree.",
		X: chart.Axis{Label: "predicted (mm a year)", FromZero: true}, Y: chart.Axis{Label: "observed (mm a year)", FromZero: true},
	}
	fastest := 0.
	for _, h := range r.HeldOut {
		series := chart.Series{Label: h.Group, Style: chart.Markers | chart.NoLine}
		for _, tenth := range h.Tenths {
			series.Points = append(series.Points, chart.Point{X: float64(tenth.Predicted), Y: float64(tenth.Observed)})
			fastest = max(fastest, float64(tenth.Predicted))
		}
		c.Series = append(c.Series, series)
	}
	c.Series = append(c.Series, chart.Series{Colour: chart.Ink, Style: chart.Dashed, Points: []chart.Point{{}, {X: fastest, Y: fastest}}})
	return c
}

func (r *Result) sizeChart(title, label string, pairOf func(census.Score) census.Pair) chart.Chart {
	observed, predicted := chart.Series{Label: "observed", Style: chart.Markers | chart.NoLine}, chart.Series{Label: "a run of the fit"}
	for _, s := range r.Run.Sizes {
		observed.Points = append(observed.Points, chart.Point{X: float64(s.MeanDBH), Y: float64(pairOf(s).Observed)})
		predicted.Points = append(predicted.Points, chart.Point{X: float64(s.MeanDBH), Y: float64(pairOf(s).Predicted)})
	}
	return chart.Chart{Title: title, X: chart.Axis{Label: "dbh (cm)", Log: true}, Y: chart.Axis{Label: label, FromZero: true}, Series: []chart.Series{observed, predicted}}
}
