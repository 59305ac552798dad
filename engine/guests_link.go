package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// listing tells the keeper of an ID which row has it, or with the row wanted, that it is looked for.
type listing struct {
	id  kernels.ID
	row uint32
}

const wanted = contract.NoOwner

// summons asks for a copy of a row to be sent to a rank.
type summons struct{ row, to uint32 }

// inviteOwners brings the owners that this rank's rows name and lack. They can be anywhere, so each ID's keeper is told where it is.
func (r *run) inviteOwners(self, owners *table) {
	defer r.exchanging()()
	if r.wait() != nil {
		return
	}
	sent := forEachRank[uint32](r.World)
	for _, list := range exchange(r.World, r.summon(exchange(r.World, r.listings(self, owners)))) {
		for _, s := range list {
			sent[s.to] = append(sent[s.to], s.row)
		}
	}
	r.invite(owners, sent)
}

func (r *run) listings(self, owners *table) [][]listing {
	out := forEachRank[listing](r.World)
	list := func(id kernels.ID, row uint32) {
		if id != (kernels.ID{}) {
			keeper := keeperOf(id, len(out))
			out[keeper] = append(out[keeper], listing{id, row})
		}
	}
	all := span{End: owners.rows.Count}
	high := r.fetch(owners.columns[contract.IDHigh], all)
	for row, low := range r.fetch(owners.columns[contract.IDLow], all) {
		list(kernels.ID{Low: low, High: high[row]}, uint32(row))
	}
	// NoOwner is negative as an int32.
	orphans := r.backend.Beyond(contract.Band{High: math.MaxInt32}, r.buffer(ownerScratch), nil)
	words := r.pick(orphans, self.columns[r.Rule.Owner], self.columns[r.Rule.Owner+1], r.buffer(ownerScratch))
	var names []kernels.ID
	for i := range orphans {
		if words[2*len(orphans)+i] == contract.NoOwner {
			names = append(names, kernels.ID{Low: words[i], High: words[len(orphans)+i]})
		}
	}
	names = slices.Compact(names) // rows of one owner tend to follow each other
	slices.SortFunc(names, func(a, b kernels.ID) int { return cmp.Compare(a.Uint64(), b.Uint64()) })
	for _, name := range slices.Compact(names) {
		list(name, wanted)
	}
	return out
}

// summon answers the listings that came from each rank. An ID that several rows have names none, so each rank that has one of them is sent another.
func (r *run) summon(listings [][]listing) [][]summons {
	type whereabouts struct {
		rank, row uint32
		count     uint8
	}
	total := 0
	for _, list := range listings {
		total += len(list)
	}
	out, ids := forEachRank[summons](r.World), emptyIDSet(total)
	found := make([]whereabouts, len(ids))
	for rank, list := range listings {
		for _, l := range list {
			if l.row == wanted {
				continue
			}
			first := &found[ids.add(l.id)]
			if first.count == 0 {
				first.rank, first.row = uint32(rank), l.row
			} else if first.rank != uint32(rank) {
				out[first.rank] = append(out[first.rank], summons{first.row, uint32(rank)})
				out[rank] = append(out[rank], summons{l.row, first.rank})
			}
			first.count = min(first.count+1, 2)
		}
	}
	for rank, list := range listings {
		for _, l := range list {
			if l.row != wanted {
				continue
			}
			if owner := found[ids.slot(l.id)]; owner.count == 1 {
				out[owner.rank] = append(out[owner.rank], summons{owner.row, uint32(rank)})
			}
		}
	}
	return out
}

// cellsUnder returns a span with all the cells that a rank owns, and all that its rows stand on.
func (r *run) cellsUnder(t *table, lines bands, rank int) span {
	hull := lines.of(rank)
	lines.split(linesAt(t.grid, r.bands.of(rank)), func(_ int, part span) {
		hull = span{First: min(hull.First, part.First), End: max(hull.End, part.End)}
	})
	return scaled(hull, t.raster.Columns)
}

// sendToCells returns the cells that a Link's rows can add to, and what hands the sums in them to their owners.
func (r *run) sendToCells(t *table) (*span, contract.Merge) {
	lines, here := t.lines(), r.Ranks().Rank()
	held, others, firsts := r.cellsUnder(t, lines, here), make([]span, r.Ranks().Size()), make([]int, r.Ranks().Size())
	for rank := range others {
		if theirs := overlap(held, scaled(lines.of(rank), t.raster.Columns)); rank != here && theirs.Len() > 0 {
			others[rank] = span{First: theirs.First - held.First, End: theirs.End - held.First}
		}
		firsts[rank] = max(r.cellsUnder(t, lines, rank).First, t.rows.Own.First) - held.First
	}
	return &held, r.merge(others, func(rank, i int) int { return firsts[rank] + i })
}
