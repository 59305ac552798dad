package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"hash"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/weald-sim/weald/engine/bulk"
)

// CheckpointVersion is the version of the format that [World.Save] writes.
//
// A checkpoint of any version opens with the magic and the version. In version 1, the lengths of a JSON header
// and of the note follow; then those two; then the columns that the header lists for each table and field, in turn,
// as 32-bit words; and last the SHA-256 of all that comes before. Columns that it leaves out are zero. Numbers are little-endian.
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
	// Parts has the number of rows that each rank wrote, if several did.
	Parts []int `json:",omitempty"`
}

// wordsAtOnce is how much of a column is written or read at a time.
const wordsAtOnce = 1 << 18

// Save writes a checkpoint: every table and field, and all else that the
// world's next steps depend on. The note is the caller's own, for what the world
// does not hold, such as a model's parameters. [ReadCheckpoint] reads it back.
//
// If the world is spread over ranks, each gets all of it, a column at a time, and writes it to its own writer,
// which may be [io.Discard]. [World.SaveTogether] is for a world that is too large for that.
func (w *World) Save(ctx context.Context, to io.Writer, note []byte) error {
	if w.err != nil {
		return w.err
	}
	save := func(to io.Writer) error {
		return writeCheckpoint(to, w.checkpointHeader(), note, func(visit func([]uint32) error) error {
			return w.eachSavedColumn((*table).readWhole, visit)
		})
	}
	if !w.isSpread() {
		return save(heedfulWriter{ctx, to})
	}
	patient := &patientWriter{to: heedfulWriter{ctx, to}} // the others still need this rank's rows
	err := save(patient)
	return w.agree(cmp.Or(err, patient.err))
}

// patientWriter keeps its first error to itself, and writes nothing after it.
type patientWriter struct {
	to  io.Writer
	err error
}

func (p *patientWriter) Write(bytes []byte) (int, error) {
	if p.err == nil {
		_, p.err = p.to.Write(bytes)
	}
	return len(bytes), nil
}

// State is a copy of all that a checkpoint holds of a world. Any goroutine can save it while the world goes on.
type State struct {
	header checkpointHeader
	// words holds the columns, one after another.
	words []uint32
}

// State copies the world's, which is far quicker than saving it. The copy is as large as a checkpoint, on every rank.
func (w *World) State() (*State, error) {
	if w.err != nil {
		return nil, w.err
	}
	s := &State{header: w.checkpointHeader()}
	s.words = bulk.Make[uint32](int(s.header.bytes() / 4))
	rest := s.words
	return s, w.eachSavedColumn((*table).readWhole, func(words []uint32) error {
		w.Threads().Split(len(words), 2*wordsAtOnce, func(from, to int) { copy(rest[from:to], words[from:to]) })
		rest = rest[len(words):]
		return nil
	})
}

// Save writes what [World.Save] would have when the state was copied.
func (s *State) Save(ctx context.Context, to io.Writer, note []byte) error {
	return writeCheckpoint(heedfulWriter{ctx, to}, s.header, note, func(visit func([]uint32) error) error { return visit(s.words) })
}

func (w *World) eachSavedColumn(read func(t *table, word int) ([]uint32, error), visit func(words []uint32) error) error {
	for _, t := range w.tables {
		for word := range t.columns {
			if t.isBlank(word) {
				continue
			}
			words, err := read(t, word)
			if err == nil {
				err = visit(words)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// head returns all that comes before the columns.
func (h checkpointHeader) head(version uint32, note []byte) ([]byte, error) {
	header, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	preamble, err := binary.Append(nil, binary.LittleEndian, checkpointPreamble{checkpointMagic, version, uint64(len(header)), uint64(len(note))})
	return slices.Concat(preamble, header, note), err
}

// bytes returns the size of all the columns.
func (h checkpointHeader) bytes() (size int64) {
	for _, t := range h.Tables {
		size += t.bytes()
	}
	return size
}

func writeCheckpoint(to io.Writer, h checkpointHeader, note []byte, eachColumn func(visit func([]uint32) error) error) error {
	head, err := h.head(CheckpointVersion, note)
	if err != nil {
		return err
	}
	sum := sha256.New()
	if _, err := io.MultiWriter(to, sum).Write(head); err != nil {
		return err
	}
	if err := eachColumn(func(words []uint32) error { return writeColumn(to, sum, words) }); err != nil {
		return err
	}
	_, err = to.Write(sum.Sum(nil))
	return err
}

func writeColumn(to io.Writer, sum hash.Hash, words []uint32) error {
	var summing sync.WaitGroup // the checksum takes about as long as the writing
	defer summing.Wait()
	summing.Go(func() {
		for piece := range slices.Chunk(words, wordsAtOnce) {
			sum.Write(bytesOf(piece))
		}
	})
	for piece := range slices.Chunk(words, wordsAtOnce) {
		if _, err := to.Write(bytesOf(piece)); err != nil {
			return err
		}
	}
	return nil
}

func (w *World) checkpointHeader() checkpointHeader {
	c := w.config
	header := checkpointHeader{
		World: savedWorld{c.Width, c.Height, c.OriginX, c.OriginY, c.Torus, c.Seed},
		Steps: w.step, LastID: w.lastID, Repeats: maps.Clone(w.repeats),
	}
	for _, t := range w.tables {
		saved := savedTable{Name: t.name, Rows: t.total()}
		if t.grid != nil {
			saved.Raster = new(t.raster)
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
