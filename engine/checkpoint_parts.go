package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"slices"

	"github.com/weald-sim/weald/engine/ranks"
)

// sharedVersion is the format of a checkpoint that several ranks wrote at once.
//
// It is laid out as version 1 is, but no rank sees all its bytes, so it has other checksums. The header lists how many rows of each
// table every rank wrote, which lie in the order of the ranks. After the columns comes a SHA-256 for each rank, of all its parts in
// turn. Last comes the SHA-256 of all that precedes the columns, followed by those.
const sharedVersion = 2

// SaveTogether is like [World.Save], for a file that all ranks have open. Each writes just its own rows and cells.
// The file must be empty, and the note is that of rank 0.
func (w *World) SaveTogether(ctx context.Context, to io.WriterAt, note []byte) error {
	if !w.isSpread() || w.err != nil {
		return w.Save(ctx, io.NewOffsetWriter(to, 0), note)
	}
	if err := w.finish(); err != nil {
		return err
	}
	note, err := ranks.FromLeader(w.Ranks(), note...)
	if err != nil {
		return err
	}
	if len(w.tables) == 0 { // a header without them could not list the ranks, which all write the same
		return w.Save(ctx, io.NewOffsetWriter(to, 0), note)
	}
	header := w.checkpointHeader()
	for i, t := range w.tables {
		header.Tables[i].Parts = t.parts
	}
	head, err := header.head(sharedVersion, note)
	sum, places := sha256.New(), header.partsOf(w.Ranks().Rank())
	if err == nil {
		err = w.eachSavedColumn((*table).readOwn, func(words []uint32) error {
			at := int64(len(head) + places[0].First)
			places = places[1:]
			return writeColumn(heedfulWriter{ctx, io.NewOffsetWriter(to, at)}, sum, words)
		})
	}
	if err != nil {
		return w.agree(err)
	}
	sums, err := ranks.ToLeader(w.Ranks(), sum.Sum(nil)...)
	if err != nil {
		return err
	}
	if w.Ranks().Leads() {
		tail := slices.Concat(sums...)
		last := sha256.Sum256(slices.Concat(head, tail))
		_, headErr := to.WriteAt(head, 0)
		_, tailErr := to.WriteAt(append(tail, last[:]...), int64(len(head))+header.bytes())
		err = cmp.Or(headErr, tailErr)
	}
	return w.agree(err)
}

// writers returns how many ranks wrote parts, or 0 if the tables do not agree on that.
func (h checkpointHeader) writers() int {
	if len(h.Tables) == 0 {
		return 0
	}
	for _, t := range h.Tables {
		rest := t.Rows
		for _, part := range t.Parts {
			if rest -= part; part < 0 || rest < 0 {
				return 0
			}
		}
		if rest != 0 || len(t.Parts) != len(h.Tables[0].Parts) {
			return 0
		}
	}
	return len(h.Tables[0].Parts)
}

// partsOf returns the bytes of the columns that one rank wrote.
func (h checkpointHeader) partsOf(rank int) (parts []span) {
	column := 0
	for _, t := range h.Tables {
		before := 0
		for _, rows := range t.Parts[:rank] {
			before += rows
		}
		for range t.Columns {
			parts = append(parts, scaled(span{First: column + before, End: column + before + t.Parts[rank]}, 4))
			column += t.Rows
		}
	}
	return parts
}

// verifyParts checks a checkpoint of the shared version, whose columns lie between its head and its tail. Each of a team checks some parts.
func (c *Checkpoint) verifyParts(ctx context.Context, team *ranks.Team, head []byte, rest io.Reader) error {
	tail, err := io.ReadAll(rest)
	if err != nil {
		return err
	}
	sums := tail[:len(tail)-sha256.Size]
	if last := sha256.Sum256(slices.Concat(head, sums)); !bytes.Equal(last[:], tail[len(sums):]) {
		return errChecksum
	}
	for rank, end := team.Share(c.header.writers()); rank < end; rank++ {
		sum := sha256.New()
		for _, part := range c.header.partsOf(rank) {
			if _, err := io.Copy(sum, io.NewSectionReader(heedfulReader{ctx, c.columns}, int64(part.First), int64(part.Len()))); err != nil {
				return err
			}
		}
		if !bytes.Equal(sum.Sum(nil), sums[rank*sha256.Size:][:sha256.Size]) {
			return errChecksum
		}
	}
	return nil
}
