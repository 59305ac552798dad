package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/scalar"
)

// ErrDamaged is wrapped by the errors for a checkpoint that is not as it was written.
var ErrDamaged = errors.New("the checkpoint is damaged")

func damaged(why string) error { return fmt.Errorf("%w: %s", ErrDamaged, why) }

var errChecksum = damaged("its checksum does not match")

// Checkpoint is a saved world whose checksum is right.
type Checkpoint struct {
	// Config is the saved world's, without its Hardware. To go on with other random numbers, change its Seed.
	Config Config
	// Steps is how many it had taken.
	Steps int
	// Note is what was given to [World.Save].
	Note []byte
	// Rasters has that of each field without layers, in the order in which they were made.
	Rasters []Raster

	header  checkpointHeader
	columns *io.SectionReader
}

// ReadCheckpoint checks what [World.Save] wrote, which is size bytes long. The
// rows stay in the source, which must be left as it is until [World.Load] is done.
func ReadCheckpoint(ctx context.Context, source io.ReaderAt, size int64) (*Checkpoint, error) {
	return readCheckpoint(ctx, nil, source, size)
}

// ReadCheckpointTogether is like [ReadCheckpoint] for all the ranks of a team, which share the checking.
func ReadCheckpointTogether(ctx context.Context, team *ranks.Team, source io.ReaderAt, size int64) (*Checkpoint, error) {
	c, err := readCheckpoint(ctx, team, source, size)
	if err = team.Agree(err); err != nil {
		return nil, err
	}
	return c, nil
}

func readCheckpoint(ctx context.Context, team *ranks.Team, source io.ReaderAt, size int64) (*Checkpoint, error) {
	var preamble checkpointPreamble
	start, end := int64(binary.Size(preamble)), size-sha256.Size
	if end < start {
		return nil, damaged("it is cut short")
	}
	body := io.NewSectionReader(source, 0, end)
	if err := binary.Read(body, binary.LittleEndian, &preamble); err != nil {
		return nil, err
	}
	if preamble.Magic != checkpointMagic {
		return nil, damaged("it does not begin as a Weald checkpoint does")
	}
	isShared := preamble.Version == sharedVersion
	if !isShared && team.Leads() {
		if err := verify(heedfulReader{ctx, source}, end); err != nil {
			return nil, err
		}
	}
	if !isShared && preamble.Version != CheckpointVersion {
		return nil, fmt.Errorf("the checkpoint has format version %d, but this release of Weald reads versions up to %d", preamble.Version, sharedVersion)
	}
	const longestHead = 1 << 32 // it is read before some ranks know it to be sound
	if room := uint64(min(end-start, longestHead)); preamble.HeaderLength > room || preamble.NoteLength > room-preamble.HeaderLength {
		return nil, damaged("its header is longer than itself")
	}

	head := make([]byte, uint64(start)+preamble.HeaderLength+preamble.NoteLength)
	if _, err := body.ReadAt(head, 0); err != nil {
		return nil, err
	}
	text := head[start:]
	start = int64(len(head))
	c := &Checkpoint{Note: text[preamble.HeaderLength:]}
	if err := json.Unmarshal(text[:preamble.HeaderLength], &c.header); err != nil {
		return nil, damaged(err.Error())
	}
	if isShared {
		end -= int64(c.header.writers() * sha256.Size)
	}
	c.columns = io.NewSectionReader(source, start, end-start)
	world := c.header.World
	c.Config = Config{Width: world.Width, Height: world.Height, OriginX: world.OriginX, OriginY: world.OriginY, Torus: world.Torus, Seed: world.Seed}
	if c.Steps = c.header.Steps; c.Steps < 0 || c.Config.check() != nil || !c.header.fills(end-start) {
		return nil, damaged("its header does not describe its contents")
	}
	if isShared {
		if err := c.verifyParts(ctx, team, head, io.NewSectionReader(source, end, size-end)); err != nil {
			return nil, err
		}
	}
	for _, t := range c.header.Tables {
		if t.isPlainField() {
			c.Rasters = append(c.Rasters, *t.Raster)
		}
	}
	return c, nil
}

// verify compares the first bytes of a source with the checksum that follows them.
func verify(source io.ReaderAt, length int64) error {
	sum, stated := sha256.New(), make([]byte, sha256.Size)
	if _, err := io.Copy(sum, io.NewSectionReader(source, 0, length)); err != nil {
		return err
	}
	if _, err := io.ReadFull(io.NewSectionReader(source, length, sha256.Size), stated); err != nil {
		return err
	}
	if !bytes.Equal(sum.Sum(nil), stated) {
		return errChecksum
	}
	return nil
}

func (h checkpointHeader) fills(size int64) bool {
	const mostRows = 1 << 44 // on all ranks together
	for _, t := range h.Tables {
		if t.Rows < 0 || t.Rows > mostRows || len(t.Columns) > 1<<16 || size < 0 {
			return false
		}
		size -= t.bytes()
	}
	return size == 0
}

// Load replaces the world's state with a checkpoint's, on any hardware. The
// world must have the checkpoint's Config, and the same tables, fields and
// lattices, made in the same order; if not, nothing changes. Columns that a table
// has gained since are zero. After any other error the world refuses all further use.
func (w *World) Load(ctx context.Context, c *Checkpoint) error {
	if err := w.agree(cmp.Or(ctx.Err(), c.check())); err != nil {
		return err
	}
	if err := w.matches(c); err != nil {
		return fmt.Errorf("the checkpoint is of another world: %w", err)
	}
	return w.load(ctx, c, w.tables)
}

func (c *Checkpoint) check() error {
	if c == nil || c.columns == nil {
		return errors.New("there is no checkpoint to load: ReadCheckpoint gives one")
	}
	return nil
}

// columnsOf returns the words of one of the saved tables and fields.
func (c *Checkpoint) columnsOf(ctx context.Context, table int) *io.SectionReader {
	var start int64
	for _, t := range c.header.Tables[:table] {
		start += t.bytes()
	}
	return io.NewSectionReader(heedfulReader{ctx, c.columns}, start, c.header.Tables[table].bytes())
}

func (t savedTable) isPlainField() bool { return t.Raster != nil && t.Name == fieldName }

func (t savedTable) bytes() int64 { return 4 * int64(t.Rows) * int64(len(t.Columns)) }

// load fills a table from each of the saved ones, but for those that are nil.
func (w *World) load(ctx context.Context, c *Checkpoint, tables []*table) error {
	for i, t := range tables {
		if t == nil {
			continue
		}
		if w.err = w.agree(t.load(c.columnsOf(ctx, i), c.header.Tables[i])); w.err != nil {
			return w.err
		}
	}
	w.step, w.balancedAt, w.lastID = c.header.Steps, c.header.Steps, c.header.LastID
	clear(w.repeats)
	maps.Copy(w.repeats, c.header.Repeats)
	return w.finish()
}

func (w *World) matches(c *Checkpoint) error {
	own, saved := w.checkpointHeader(), c.header
	saved.World.Seed = c.Config.Seed
	if saved.World != own.World {
		return fmt.Errorf("it has %+v, not %+v", saved.World, own.World)
	}
	if len(saved.Tables) != len(own.Tables) {
		return fmt.Errorf("it has %d tables and fields, %v, not %d, %v", len(saved.Tables), saved.tableNames(), len(own.Tables), own.tableNames())
	}
	for i, t := range saved.Tables {
		switch want := own.Tables[i]; {
		case t.Name != want.Name:
			return fmt.Errorf("it has %s in place of %s", t.Name, want.Name)
		case !w.tables[i].takes(t.Columns):
			return w.tables[i].misfit(t)
		case t.Raster != nil && want.Raster != nil && *t.Raster != *want.Raster:
			return fmt.Errorf("it has a field of %+v, not %+v", *t.Raster, *want.Raster)
		case w.tables[i].grid != nil && t.Rows != want.Rows:
			return fmt.Errorf("it has a field of %d cells, not %d", t.Rows, want.Rows)
		}
	}
	return nil
}

func (h checkpointHeader) tableNames() (names []string) {
	for _, t := range h.Tables {
		names = append(names, t.Name)
	}
	return names
}

// takes reports whether saved columns are some of the table's, in order, with those that are never blank.
func (t *table) takes(saved []string) bool {
	word := 0
	kept := slices.DeleteFunc(t.columnNames(), func(name string) bool {
		word++
		return t.mayBeBlank(word-1) && !slices.Contains(saved, name)
	})
	return slices.Equal(saved, kept)
}

// misfit names the first saved column that the table lacks.
func (t *table) misfit(saved savedTable) error {
	own := t.columnNames()
	for _, column := range saved.Columns {
		if !slices.Contains(own, column) {
			return fmt.Errorf("its %s has the column %q, which this one lacks", saved.Name, column)
		}
	}
	return fmt.Errorf("its %s has its columns in another order, or lacks an id or a position", saved.Name)
}

// load reads this rank's share of the saved rows, or its own cells.
func (t *table) load(from io.ReaderAt, saved savedTable) error {
	own, at := t.rows.Own.Or(saved.Rows), 0
	if t.grid == nil {
		own.First, own.End = t.world.Ranks().Share(saved.Rows)
		t.isAstray, t.isBanded = true, false
		if err := t.resize(own.Len()); err != nil {
			return err
		}
	} else {
		at = own.First
		clear(t.margins)
	}
	rows := own.Len()
	words, raw := make([]uint32, min(rows, wordsAtOnce)), make([]byte, 4*min(rows, wordsAtOnce))
	for word, name := range t.columnNames() {
		number := slices.Index(saved.Columns, name)
		if t.authors[word] = ""; number < 0 {
			t.contents[word] = unset
			continue
		}
		if number < len(saved.Authors) {
			t.authors[word] = saved.Authors[number]
		}
		t.contents[word] = written
		allowed := t.allowedIn(word)
		for first := 0; first < rows; first += wordsAtOnce {
			piece := words[:min(wordsAtOnce, rows-first)]
			if _, err := from.ReadAt(raw[:4*len(piece)], 4*int64(number*saved.Rows+own.First+first)); err != nil {
				return err
			}
			for i := range piece {
				if piece[i] = binary.LittleEndian.Uint32(raw[4*i:]); !allowed(piece[i]) {
					return damaged(fmt.Sprintf("%s %d has an impossible %s", t.name, own.First+first+i, t.layout.words[word].Name))
				}
			}
			t.world.backend.Write(t.columns[word], at+first, piece)
		}
	}
	return t.world.wait()
}

// allowedIn returns a test for the values that kernels rely on a column to hold.
func (t *table) allowedIn(word int) func(bits uint32) bool {
	switch space, kind := t.world.space, t.layout.words[word].Type; {
	case kind == contract.Float32:
		return func(bits uint32) bool {
			value := math.Float32frombits(bits)
			return finite(value) && math.Float32bits(scalar.Flush(value)) == bits
		}
	case kind == contract.Bool:
		return func(bits uint32) bool { return bits <= 1 }
	case word == contract.PosX:
		return func(bits uint32) bool { return space.Contains(kernels.Pos{X: int32(bits)}) }
	case word == contract.PosY:
		return func(bits uint32) bool { return space.Contains(kernels.Pos{Y: int32(bits)}) }
	}
	return func(uint32) bool { return true }
}
