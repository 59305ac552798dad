package files

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sort"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// rowEncoder appends a listing's row in some form. It is for one goroutine.
type rowEncoder func(to []byte, i int) ([]byte, kernels.Row)

// rowsPerRound is the most that each rank of a team sends the leader at once, but for equal IDs.
func rowsPerRound(team *ranks.Team) int { return max(1<<14/team.Size(), 1<<8) }

// A row travels after these words, which say where it belongs.
const (
	idLowWord = iota
	idHighWord
	xWord
	yWord
	lengthWord
	headBytes = 4 * iota
)

// mergeRows has each rank encode its own rows. The leader takes them all in the order of their IDs, some at a time.
func mergeRows(listing models.Listing, newEncoder func() rowEncoder, take func(rows [][]byte) error) error {
	team, cells := listing.Ranks, make([]models.Cell, len(listing.Columns))
	idOf := func(i int) uint64 { return listing.Row(i, cells).ID.Uint64() }
	var failure error
	for first, last := 0, uint64(0); last != math.MaxUint64; {
		if err := team.Agree(failure); err != nil {
			return err
		}
		if last = math.MaxUint64; first+rowsPerRound(team) < listing.Len {
			last = idOf(first + rowsPerRound(team))
		}
		last = ranks.Merged(team, last, func(a, b uint64) uint64 { return min(a, b) })
		end := first + sort.Search(listing.Len-first, func(i int) bool { return idOf(first+i) > last })
		all, err := ranks.ToLeader(team, encodeRows(first, end, newEncoder)...)
		if err != nil {
			return err
		}
		if first = end; team.Leads() {
			failure = take(rowsByID(all))
		}
	}
	return team.Agree(failure)
}

func encodeRows(first, end int, newEncoder func() rowEncoder) []byte {
	const rowsPerTask, usualBytes = 1 << 10, 128
	return slices.Concat(bulk.Gather(bulk.AllCores, end-first, rowsPerTask, func(from, to int) []byte {
		encode, rows := newEncoder(), make([]byte, 0, (to-from)*usualBytes)
		for i := from; i < to; i++ {
			head := len(rows)
			var row kernels.Row
			rows, row = encode(append(rows, make([]byte, headBytes)...), first+i)
			for j, word := range [...]uint32{row.ID.Low, row.ID.High, uint32(row.Pos.X), uint32(row.Pos.Y), uint32(len(rows) - head - headBytes)} {
				binary.LittleEndian.PutUint32(rows[head+4*j:], word)
			}
		}
		return rows
	})...)
}

// rowsByID takes apart what encodeRows gave on each rank.
func rowsByID(all [][]byte) [][]byte {
	word := func(row []byte, i int) uint32 { return binary.LittleEndian.Uint32(row[4*i:]) }
	var rows [][]byte
	ids := bulk.Keys{Tie: func(a, b uint32) int {
		return cmp.Or(cmp.Compare(word(rows[a], xWord), word(rows[b], xWord)), cmp.Compare(word(rows[a], yWord), word(rows[b], yWord)))
	}}
	for _, rest := range all {
		for len(rest) > 0 {
			end := headBytes + word(rest, lengthWord)
			ids.Low, ids.High = append(ids.Low, word(rest, idLowWord)), append(ids.High, word(rest, idHighWord))
			rows, rest = append(rows, rest[:end]), rest[end:]
		}
	}
	ordered := make([][]byte, len(rows))
	for i, row := range bulk.AllCores.Order(ids) {
		ordered[i] = rows[row][headBytes:]
	}
	return ordered
}

// showLeader gives the leader a listing's rows in order, in parts. Those hold whole pieces, since a Parquet file's pages end where pieces do.
func showLeader(listing models.Listing, take func(part models.Listing) error) error {
	if listing.Ranks.Size() == 1 {
		return take(listing)
	}
	var held [][]byte
	takeHeld := func(count int) error {
		part, rows := listing, held[:count]
		part.Len, held = count, held[count:]
		part.Row = func(i int, cells []models.Cell) kernels.Row { return decodeCells(rows[i], listing.Columns, cells) }
		return take(part)
	}
	err := mergeRows(listing, func() rowEncoder { return cellEncoder(listing) }, func(rows [][]byte) error {
		held = slices.Concat(held, rows)
		return takeHeld(len(held) - len(held)%rowsPerPiece)
	})
	if err != nil {
		return err
	}
	return listing.Ranks.Lead(func() error { return takeHeld(len(held)) })
}

// cellEncoder keeps all that a listing has of a row, for decodeCells.
func cellEncoder(listing models.Listing) rowEncoder {
	cells, words := make([]models.Cell, len(listing.Columns)), binary.LittleEndian
	return func(to []byte, i int) ([]byte, kernels.Row) {
		row := listing.Row(i, cells)
		to = words.AppendUint32(words.AppendUint32(words.AppendUint64(to, row.ID.Uint64()), uint32(row.Pos.X)), uint32(row.Pos.Y))
		for j, cell := range cells {
			switch listing.Columns[j].Type {
			case models.Float:
				to = words.AppendUint32(to, math.Float32bits(cell.Float))
			case models.Int:
				to = words.AppendUint32(to, uint32(cell.Int))
			case models.Text:
				to = append(words.AppendUint32(to, uint32(len(cell.Text))), cell.Text...)
			}
		}
		return to, row
	}
}

func decodeCells(from []byte, columns []models.Column, cells []models.Cell) kernels.Row {
	next := func() uint32 {
		word := binary.LittleEndian.Uint32(from)
		from = from[4:]
		return word
	}
	row := kernels.Row{ID: kernels.ID{Low: next(), High: next()}, Pos: kernels.Pos{X: int32(next()), Y: int32(next())}}
	for j, column := range columns {
		switch word := next(); column.Type {
		case models.Float:
			cells[j].Float = math.Float32frombits(word)
		case models.Int:
			cells[j].Int = int32(word)
		case models.Text:
			cells[j].Text, from = string(from[:word]), from[word:]
		}
	}
	return row
}
