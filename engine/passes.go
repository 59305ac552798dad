package engine

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// execute hands the pass's operations to the back end.
func (r *run) execute() {
	r.scratch = map[contract.Binding]*contract.Buffer{}
	r.prepareColumns()
	switch self := r.args[0].table; r.Rule.Kind {
	case contract.Each:
		r.stage("rule")
		r.backend.Map(r.launch(0, self, r.buffer), contract.AllRows)
	case contract.Near:
		r.near(self, r.args[1].table)
	case contract.Cover:
		r.cover(self)
	case contract.Link:
		r.link(self, r.args[1].table)
	case contract.Spawn:
		r.spawn(self, r.args[1].table)
	case contract.Total:
		r.total(self, r.args[1].table)
	}
	r.settle()
}

// settle puts fresh columns in place, removes the rows that ended, and gives scratch back.
func (r *run) settle() {
	self := r.args[0].table
	for _, column := range r.writes {
		if fresh := (contract.Binding{From: contract.FromFresh, Word: column}); r.scratch[fresh] != nil {
			self.columns[column], r.scratch[fresh] = r.scratch[fresh], self.columns[column]
		}
		self.changed(column)
	}
	for arg := range min(2, len(r.args)) {
		if dead := r.scratch[contract.Binding{From: contract.FromDead, Arg: arg}]; dead != nil {
			r.stage("remove")
			r.args[arg].table.remove(dead)
		}
	}
	for binding, buffer := range r.scratch {
		t := r.args[binding.Arg].table
		t.spares = append(t.spares, buffer)
	}
}

// ordering is what a table is sorted for.
type ordering struct {
	// reach is the column that sets a row's size class, or 0.
	reach         int
	shared, sides float32
	// scale is the length of one unit of reach, in steps.
	scale float32
}

func (t *table) changed(column int) {
	if t.sorted != nil && (column < contract.RowColumns || column == t.sorted.reach) {
		t.sorted = nil
	}
}

// optional returns a column, or nil for 0.
func (t *table) optional(column int) *contract.Buffer {
	if column == 0 {
		return nil
	}
	return t.columns[column]
}

func (r *run) near(self, other *table) {
	rule := r.Rule
	searched := ordering{reach: rule.OtherReach, shared: r.env.Reach, sides: 1, scale: float32(math.Pow10(int(r.space.Decimals())))}
	if r.tiling != nil { // the search is of a circle around the tiles in reach
		stride, spare := r.tiling.Stride()
		searched.scale, searched.shared = stride, searched.shared+spare
	}
	if rule.OwnReach != 0 && rule.OtherReach != 0 {
		searched.sides = 2
	} else if self == other {
		searched.reach = max(rule.OwnReach, rule.OtherReach)
	}
	r.sort(other, searched)
	if self.sorted == nil { // any order by place keeps its neighbouring rows together
		searching := searched
		searching.reach = rule.OwnReach
		r.sort(self, searching)
	}
	r.stage("rule")
	const search, prepare = 0, 1
	if len(rule.Kernels) > prepare {
		r.backend.Map(r.launch(prepare, other, r.buffer), contract.AllRows)
	}
	r.backend.Near(contract.Search{
		Launch: r.launch(search, self, r.buffer), Self: &self.index, Other: &other.index,
		X: self.columns[contract.PosX], Y: self.columns[contract.PosY], Own: self.optional(rule.OwnReach),
		OtherX: other.columns[contract.PosX], OtherY: other.columns[contract.PosY],
		Shared: searched.shared, Others: other.optional(rule.OtherReach),
	})
}

func (r *run) sort(t *table, by ordering) {
	if t.sorted != nil && *t.sorted == by {
		return
	}
	t.sorted = &by
	move := []*contract.Buffer{t.columns[contract.PosX]}
	for word, column := range t.columns {
		isRead := func(arg int) bool {
			return r.args[arg].table == t && r.uses(contract.Binding{From: contract.FromColumn, Arg: arg, Word: word})
		}
		switch {
		case word == contract.PosX || t.isBlank(word):
		case t == r.args[0].table && slices.Contains(r.writes, word) && !isRead(0) && !isRead(1):
			r.leftBehind = append(r.leftBehind, word)
		default:
			move = append(move, column)
		}
	}
	r.stage("sort")
	r.backend.Sort(contract.Sort{
		Index: &t.index, X: t.columns[contract.PosX], Y: t.columns[contract.PosY], Reach: t.optional(by.reach), Move: move,
		Area: contract.Area{
			Size: r.space.Size(), Torus: r.config.Torus, Scale: by.scale,
			Shared: by.shared, Sides: by.sides, Segments: r.config.Segments,
		},
	})
}

// sortedCopy is scratch with a column, in the order of the discs.
const sortedCopy contract.Source = "sorted "

func (r *run) cover(t *table) {
	r.stage("sort")
	r.backend.Map(r.launch(0, t, r.buffer), contract.AllRows)

	// Discs lie elsewhere than their stems, so they are sorted apart from the table.
	disc := func(word int) contract.Binding { return contract.Binding{From: contract.FromDisc, Word: word} }
	sort := contract.Sort{
		Index: &t.discIndex, X: r.buffer(disc(contract.DiscColumn)), Y: r.buffer(disc(contract.DiscRow)), Reach: r.buffer(disc(contract.DiscSpan)),
		Area: contract.Area{
			Size:  kernels.Pos{X: r.env.Lattice.Columns, Y: r.env.Lattice.Rows},
			Torus: r.config.Torus, Scale: 1, Shared: 1, Sides: 1, Discs: true,
		},
	}
	sorted := func(binding contract.Binding) *contract.Buffer {
		original := r.buffer(binding)
		if binding.Arg != 0 || binding.From == contract.FromUnsorted {
			return original
		}
		if binding.From != contract.FromColumn {
			if !slices.Contains(sort.Move, original) {
				sort.Move = append(sort.Move, original)
			}
			return original
		}
		binding.From = sortedCopy + binding.From
		if !slices.Contains(sort.Copy, original) {
			sort.Copy, sort.Copies = append(sort.Copy, original), append(sort.Copies, r.buffer(binding))
		}
		return r.buffer(binding)
	}

	// The walks read copies, so results can go straight to their columns.
	walk := contract.Walk{Index: &t.discIndex, Taken: t.columns[r.Rule.Results[0].Column]}
	for word := range walk.Disc {
		walk.Disc[word] = sorted(disc(word))
	}
	for kernel := 1; kernel < len(r.Rule.Kernels); kernel++ {
		walk.Launches = append(walk.Launches, r.launch(kernel, t, sorted))
	}
	if len(r.Rule.Results) > 1 {
		walk.Covered = t.columns[r.Rule.Results[1].Column]
	}
	left := r.lattice.left
	if left != nil { // the rule may read the old field meanwhile
		walk.Left, walk.Pool = left.borrow(), r.lattice.config.Pool
	}

	r.backend.Sort(sort)
	t.discExtent = r.lattice.raster.Extent
	r.stage("rule")
	r.backend.Cover(walk)
	if left != nil {
		left.columns[0], left.spares = walk.Left, append(left.spares, left.columns[0])
	}
}

var ownerScratch = contract.Binding{From: contract.FromOwner}

func (r *run) link(self, owners *table) {
	if owners.grid == nil {
		r.stage("find")
		r.backend.Find([2]*contract.Buffer(self.columns[r.Rule.Owner:]), [2]*contract.Buffer(owners.columns), r.buffer(ownerScratch))
	}
	r.reduce(self, owners)
	for _, result := range r.Rule.Results {
		owners.changed(result.Column)
	}
}

// reduce runs the rule, and combines its terms into their owners' columns.
func (r *run) reduce(self, owners *table) {
	r.stage("rule")
	r.backend.Map(r.launch(0, self, r.buffer), contract.AllRows)
	reduce := contract.Reduce{Owner: r.buffer(ownerScratch), Blame: r.blame(owners)}
	for i, result := range r.Rule.Results {
		if result.Bins == 0 {
			reduce.Results, reduce.Terms = append(reduce.Results, result), append(reduce.Terms, r.terms(i))
			reduce.Into = append(reduce.Into, owners.columns[result.Column])
		}
	}
	r.stage("reduce")
	r.backend.Reduce(reduce)
}

func (r *run) terms(result int) *contract.Buffer {
	return r.buffer(contract.Binding{From: contract.FromTerm, Word: result})
}

func (r *run) spawn(parents, children *table) {
	const count, fill, update = 0, 1, 2
	ofChildren := func(from contract.Source) *contract.Buffer { return r.buffer(contract.Binding{From: from, Arg: 1}) }
	r.stage("rule")
	r.backend.Map(r.launch(count, parents, r.buffer), contract.AllRows)
	r.stage("expand")
	r.backend.Expand(r.buffer(contract.Binding{From: contract.FromCount}), ofChildren(contract.FromParent), ofChildren(contract.FromRank))
	children.sorted = nil
	children.grew()
	if r.Rule.Drops || r.Rule.Ends && parents == children {
		r.backend.Clear(ofChildren(contract.FromDead))
	}

	r.stage("rule")
	r.backend.Map(r.launch(fill, children, r.childBuffer), contract.NewRows)
	if len(r.Rule.Kernels) > update {
		part := contract.AllRows
		if parents == children {
			part = contract.OldRows
		}
		r.backend.Map(r.launch(update, parents, r.buffer), part)
	}
}
