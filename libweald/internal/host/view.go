package host

import (
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/cli"
	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// view is a table as a host reads it. Its Columns have no Values.
type view struct {
	Table
	threads bulk.Threads
	// open returns what copies a stretch of any column but the IDs, which places copies.
	open   func(column int) (func(from int, to []float64), error)
	places func(from int, to []kernels.Row)
}

// viewOf puts id, x and y before a table's own columns.
func viewOf(table models.Table, rows *models.Rows) *view {
	const y, firstOwn = 2, 3
	v := &view{Table: Table{Rows: rows.Len}, threads: rows.World.Threads(), places: rows.Places}
	v.Columns = []Column{{Name: idColumn, Type: Uint64}, {Name: "x", Type: Double}, {Name: "y", Type: Double}}
	_, columns := table.Heading()
	for _, c := range columns {
		kind := map[models.CellType]Type{models.Float: Float, models.Int: Int, models.Text: Text}[c.Type]
		if c.Boolean {
			kind = Bool
		}
		v.Columns = append(v.Columns, Column{Name: c.Name, Type: kind, Labels: c.Labels})
	}
	v.open = func(column int) (func(int, []float64), error) {
		if column >= firstOwn {
			return rows.Column(column - firstOwn)
		}
		return rows.Coordinate(column == y), nil
	}
	return v
}

func summaryOf(model models.Model) *view {
	measures := model.Summary()
	v := &view{Table: Table{Rows: 1}}
	for _, m := range measures {
		v.Columns = append(v.Columns, Column{Name: m.Heading(), Type: Double})
	}
	v.open = func(column int) (func(int, []float64), error) {
		return func(_ int, to []float64) { to[0] = measures[column].Value }, nil
	}
	return v
}

// labelsOf lists the first plants' IDs beside the stem map's own, which have the names that plants.csv gives them.
func labelsOf(plants models.Table, labels []files.Label) *view {
	var listing models.Listing
	_, own := plants.Heading()
	for _, c := range own {
		listing.Columns = append(listing.Columns, c.Column)
	}
	v := &view{Table: Table{Rows: len(labels[0].Texts), Columns: []Column{{Name: idColumn, Type: Uint64}}}}
	var indices [][]float64
	for i, named := range files.Labelled(listing, labels).Columns[len(own):] {
		texts, places := distinct(labels[i].Texts)
		v.Columns, indices = append(v.Columns, Column{Name: named.Name, Type: Text, Labels: texts}), append(indices, places)
	}
	v.places = func(from int, to []kernels.Row) {
		for i := range to {
			to[i].ID = kernels.NewID(uint64(from + i + 1))
		}
	}
	v.open = func(column int) (func(int, []float64), error) {
		return func(from int, to []float64) { copy(to, indices[column-1][from:]) }, nil
	}
	return v
}

// distinct lists each text once, and gives the place of each in that list. An empty text is missing.
func distinct(all []string) (texts []string, places []float64) {
	known := map[string]float64{"": math.NaN()}
	for _, text := range all {
		if _, found := known[text]; !found {
			known[text], texts = float64(len(texts)), append(texts, text)
		}
		places = append(places, known[text])
	}
	return texts, places
}

// resultsOf gives every row of the stems or sensors a row of results, in which those that were left out are missing.
func resultsOf(command *cli.Hosted, rows int) *Session {
	v, results := &view{Table: Table{Rows: rows}}, command.Report.Results
	for i, result := range results {
		v.Columns = append(v.Columns, Column{Name: result.Name, Type: map[bool]Type{false: Float, true: Bool}[result.Boolean]})
		results[i].Values = slices.Repeat([]float32{float32(math.NaN())}, v.Rows)
		for stem, value := range result.Values {
			results[i].Values[command.Map.RowOf(stem)] = value
		}
	}
	v.open = func(column int) (func(int, []float64), error) {
		return func(from int, to []float64) {
			for i := range to {
				to[i] = float64(results[column].Values[from+i])
			}
		}, nil
	}
	s := &Session{notes: command.Notes, views: map[string]*view{resultsTable: v}, fields: []models.Field{}}
	if ground := command.Ground; ground != nil {
		s.fields = append(s.fields, models.Field{Name: "ground", Values: func() (*models.Grid, error) { return ground, nil }})
	}
	return s
}

// read fills a host's column from that of the same name.
func (v *view) read(to Column) error {
	at := slices.IndexFunc(v.Columns, func(c Column) bool { return c.Name == to.Name })
	if at < 0 {
		return errNone("column", to.Name, namesOf(v.Columns, func(c Column) string { return c.Name }))
	}
	own := v.Columns[at]
	if to.Type != own.Type && (to.Type != Double || own.Type == Uint64) {
		return fmt.Errorf("%s is of type %d, and cannot be read as type %d", to.Name, own.Type, to.Type)
	}
	if ids, ok := to.Values.([]uint64); ok {
		bulk.InStretches(v.threads, v.Rows, func(from int, places []kernels.Row) {
			v.places(from, places)
			for i, place := range places {
				ids[from+i] = place.ID.Uint64()
			}
		})
		return nil
	}
	read, err := v.open(at)
	if err != nil {
		return err
	}
	bulk.InStretches(v.threads, v.Rows, func(from int, numbers []float64) {
		switch values := to.Values.(type) {
		case []float64:
			read(from, values[from:][:len(numbers)])
		case []float32:
			read(from, numbers)
			for i, number := range numbers {
				values[from+i] = float32(number)
			}
		case []int32:
			read(from, numbers)
			for i, number := range numbers {
				if math.IsNaN(number) || own.Type == Text && (number < 0 || int(number) >= len(own.Labels)) {
					number = missingInt
				}
				values[from+i] = int32(number)
			}
		}
	})
	return nil
}

func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}
