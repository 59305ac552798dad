package engine

import (
	"math"
	"math/bits"
	"slices"
	"sort"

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
	out, names := forEachRank[listing](r.World), r.missingOwners(self)
	share := (owners.rows.Count + len(names)) / len(out)
	for keeper := range out {
		out[keeper] = make([]listing, 0, share+share/16)
	}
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
	for _, name := range names {
		list(kernels.NewID(name), wanted)
	}
	return out
}

// missingOwners returns each ID that rows name and this rank has not found.
func (r *run) missingOwners(self *table) []uint64 {
	// NoOwner is negative as an int32.
	orphans := r.backend.Beyond(contract.Band{High: math.MaxInt32}, r.buffer(ownerScratch), nil)
	words := r.pick(orphans, self.columns[r.Rule.Owner], self.columns[r.Rule.Owner+1], r.buffer(ownerScratch))
	names := make([]uint64, 0, len(orphans))
	for i := range orphans {
		if words[2*len(orphans)+i] == contract.NoOwner {
			names = append(names, kernels.ID{Low: words[i], High: words[len(orphans)+i]}.Uint64())
		}
	}
	names = slices.Compact(names) // rows of one owner tend to follow each other
	slices.Sort(names)
	return slices.Compact(names)
}

// summon answers the listings that came from each rank. An ID that several rows have names none, so each rank that has one of them is sent another.
func (r *run) summon(listings [][]listing) [][]summons {
	out, d := forEachRank[summons](r.World), newDirectory(listings)
	for rank, list := range listings {
		for i, l := range list {
			if l.row == wanted {
				continue
			}
			slot := d.slot(l.id)
			if *slot == 0 {
				*slot = uint32(d.starts[rank] + i + 1)
				continue
			}
			*slot |= hasTwin
			if holder, first := d.entry(*slot); holder != rank {
				out[holder] = append(out[holder], summons{first.row, uint32(rank)})
				out[rank] = append(out[rank], summons{l.row, uint32(holder)})
			}
		}
	}
	for rank, list := range listings {
		for _, l := range list {
			if l.row != wanted {
				continue
			}
			if slot := *d.slot(l.id); slot != 0 && slot&hasTwin == 0 {
				holder, owner := d.entry(slot)
				out[holder] = append(out[holder], summons{owner.row, uint32(rank)})
			}
		}
	}
	return out
}

// directory is a hash table of the listings that came from each rank. It holds only their numbers, since it would otherwise outweigh the rows.
type directory struct {
	listings [][]listing
	// starts has the number of each rank's first listing.
	starts []int
	// slots have 0, or a listing's number plus 1 and perhaps hasTwin.
	slots []uint32
}

const hasTwin = 1 << 31

func newDirectory(listings [][]listing) directory {
	d, count := directory{listings: listings}, 0
	for _, list := range listings {
		d.starts, count = append(d.starts, count), count+len(list)
	}
	d.slots = make([]uint32, 2<<bits.Len(uint(count)))
	return d
}

func (d directory) entry(slot uint32) (rank int, l listing) {
	number := int(slot&^hasTwin) - 1
	rank = sort.SearchInts(d.starts, number+1) - 1
	return rank, d.listings[rank][number-d.starts[rank]]
}

// slot returns where an ID is, or else an empty slot.
func (d directory) slot(id kernels.ID) *uint32 {
	for at := mix(id.Uint64()); ; at++ {
		slot := &d.slots[at&uint64(len(d.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if _, l := d.entry(*slot); l.id == id {
			return slot
		}
	}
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
