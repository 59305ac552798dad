package engine

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
)

// CheckpointVersion is the version of the format that [World.Save] writes.
//
// A checkpoint of any version opens with the magic and the version, and ends with
// the SHA-256 of all that comes before. In version 1, the lengths of a JSON header
// and of the note follow the version; then those two; then the columns that the header
// lists for each table and field, in turn, as 32-bit words. Those that it leaves out are zero. Numbers are little-endian.
const CheckpointVersion = 1

var checkpointMagic = [8]byte{'W', 'E', 'A', 'L', 'D', 'C', 'K', 'P'}

type checkpointPreamble struct {
	Magic                    [8]byte
	Version                  uint32
	HeaderLength, NoteLength uint64
}

type checkpointHeader struct {
	World   savedWorld
	Steps   int
	LastID  uint64
	Repeats map[string]int
	Tables  []savedTable
}

type savedWorld struct {
	Width, Height, OriginX, OriginY float64
	Torus                           bool
	Seed                            uint64
}

type savedTable struct {
	Name string
	// Columns holds a name and a type for each that is saved. The others are zero.
	Columns []string
	Rows    int
	Raster  *Raster `json:",omitempty"`
	// Authors says who wrote each of Columns. A checkpoint may lack it.
	Authors []author `json:",omitempty"`
}

// wordsAtOnce is how much of a column is converted at a time.
const wordsAtOnce = 1 << 16

// Save writes a checkpoint: every table and field, and all else that the
// world's next steps depend on. The note is the caller's own, for what the world
// does not hold, such as a model's parameters. [ReadCheckpoint] reads it back.
func (w *World) Save(ctx context.Context, to io.Writer, note []byte) error {
	if w.err != nil {
		return w.err
	}
	header, err := json.Marshal(w.checkpointHeader())
	if err != nil {
		return err
	}
	to = heedfulWriter{ctx, to}
	sum := sha256.New()
	out := io.MultiWriter(to, sum)
	preamble := checkpointPreamble{checkpointMagic, CheckpointVersion, uint64(len(header)), uint64(len(note))}
	for _, part := range []any{preamble, header, note} {
		if err := binary.Write(out, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	for _, t := range w.tables {
		if err := t.save(out); err != nil {
			return err
		}
	}
	_, err = to.Write(sum.Sum(nil))
	return err
}

func (t *table) save(out io.Writer) error {
	var bytes []byte
	for _, column := range t.writtenColumns() {
		words, err := t.world.backend.Read(column)
		if err != nil {
			return err
		}
		for piece := range slices.Chunk(words, wordsAtOnce) {
			bytes = bytes[:0]
			for _, word := range piece {
				bytes = binary.LittleEndian.AppendUint32(bytes, word)
			}
			if _, err := out.Write(bytes); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *World) checkpointHeader() checkpointHeader {
	c := w.config
	header := checkpointHeader{
		World: savedWorld{c.Width, c.Height, c.OriginX, c.OriginY, c.Torus, c.Seed},
		Steps: w.step, LastID: w.lastID, Repeats: w.repeats,
	}
	for _, t := range w.tables {
		saved := savedTable{Name: t.name, Rows: t.rows.Count}
		if t.grid != nil {
			saved.Raster = &t.raster
		}
		for word, name := range t.columnNames() {
			if !t.isBlank(word) {
				saved.Columns, saved.Authors = append(saved.Columns, name), append(saved.Authors, t.authors[word])
			}
		}
		header.Tables = append(header.Tables, saved)
	}
	return header
}

func (t *table) columnNames() (names []string) {
	for _, word := range t.layout.words {
		names = append(names, word.Name+" "+string(word.Type))
	}
	return names
}
