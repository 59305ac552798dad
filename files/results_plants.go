package files

import (
	"io"
	"math"
	"runtime"
	"strconv"
	"sync"

	"github.com/parquet-go/parquet-go"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/woodland"
)

// TableFormat is a kind of file for a table, and its extension.
type TableFormat string

// The formats that plants are written in.
const (
	CSV     TableFormat = "csv"
	Parquet TableFormat = "parquet"
)

// plantRecord is a row of a table of plants.
type plantRecord struct {
	ID      uint64  `parquet:"id"`
	X       float64 `parquet:"x"`
	Y       float64 `parquet:"y"`
	Species string  `parquet:"species,dict"`
	Age     int32   `parquet:"age"`
	DBH     float32 `parquet:"dbh_cm"`
	Height  float32 `parquet:"height_m"`
	Crown   float32 `parquet:"crown_radius_m"`
	Light   float32 `parquet:"light"`
	Tag     string  `parquet:"tag"`
}

const plantsHeader = "id,x,y,species,age,dbh_cm,height_m,crown_radius_m,light,tag\n"

func (r plantRecord) appendCSV(line []byte) []byte {
	line = append(strconv.AppendUint(line, r.ID, 10), ',')
	line = append(strconv.AppendFloat(line, r.X, 'f', -1, 64), ',')
	line = append(strconv.AppendFloat(line, r.Y, 'f', -1, 64), ',')
	line = append(AppendText(line, r.Species), ',')
	line = append(strconv.AppendInt(line, int64(r.Age), 10), ',')
	for _, value := range [...]float32{r.DBH, r.Height, r.Crown, r.Light} {
		line = append(strconv.AppendFloat(line, float64(value), 'g', -1, 32), ',')
	}
	return append(AppendText(line, r.Tag), '\n')
}

// WritePlants writes a woodland's plants in the order of their IDs, as a stem map.
// The tags, if any, belong to the first plants, whose IDs count from 1.
func WritePlants(w io.Writer, format TableFormat, model *woodland.Woodland, tags []string) error {
	view, err := model.Plants.View()
	if err != nil {
		return err
	}
	plants := plantTable{
		view: view, world: model.World, species: model.Species(), tags: tags,
		stepsPerMetre: math.Pow10(int(model.World.Space().Decimals())),
	}
	if format == Parquet {
		return plants.writeParquet(w)
	}
	if _, err := io.WriteString(w, plantsHeader); err != nil {
		return err
	}
	return inPieces(view.Len(),
		func(text []byte, i int) []byte { return plants.record(i).appendCSV(text) },
		func(text []byte) (int, error) { return w.Write(text) })
}

type plantTable struct {
	view          engine.View[woodland.Plant]
	world         *engine.World
	species       []woodland.Species
	tags          []string
	stepsPerMetre float64
}

func (t *plantTable) record(i int) plantRecord {
	p := t.view.At(i)
	species := &t.species[p.Species]
	x, y := t.world.XY(p.Pos)
	r := plantRecord{
		ID: p.ID.Uint64(), X: t.tidy(x), Y: t.tidy(y), Species: species.Name,
		Age: p.Age, DBH: p.DBH, Height: species.Height(p.DBH), Crown: p.Crown, Light: p.Light,
	}
	if r.ID-1 < uint64(len(t.tags)) {
		r.Tag = t.tags[r.ID-1]
	}
	return r
}

// tidy rounds away the stray digits that adding the origin leaves.
func (t *plantTable) tidy(metres float64) float64 {
	return math.Round(metres*t.stepsPerMetre) / t.stepsPerMetre
}

func (t *plantTable) writeParquet(w io.Writer) error {
	const rowsPerGroup = 1 << 18 // a group is held in memory
	file := parquet.NewGenericWriter[plantRecord](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsPerGroup))
	add := func(records []plantRecord, i int) []plantRecord { return append(records, t.record(i)) }
	if err := inPieces(t.view.Len(), add, file.Write); err != nil {
		return err
	}
	return file.Close()
}

// inPieces has all cores add rows to pieces, a few at a time, and writes those in order.
func inPieces[T any](rows int, add func(piece []T, row int) []T, write func(piece []T) (int, error)) error {
	const rowsPerPiece = 1 << 13
	pieces := make([][]T, 2*runtime.GOMAXPROCS(0))
	for first := 0; first < rows; first += len(pieces) * rowsPerPiece {
		var workers sync.WaitGroup
		for i := range pieces {
			workers.Go(func() {
				piece, from := pieces[i][:0], first+i*rowsPerPiece
				for row := from; row < min(from+rowsPerPiece, rows); row++ {
					piece = add(piece, row)
				}
				pieces[i] = piece
			})
		}
		workers.Wait()
		for _, piece := range pieces {
			if _, err := write(piece); err != nil {
				return err
			}
		}
	}
	return nil
}
