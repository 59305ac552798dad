package engine

import (
	"cmp"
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
	if r.Rule.Kind == contract.Near && r.isSpread() {
		r.dismissNeighbours()
	}
}

// settle puts fresh columns in place, removes the rows that ended, and gives scratch back.
func (r *run) settle() {
	self := r.args[0].table
	for _, column := range r.writes {
		self.changed(column)
	}
	for binding, fresh := range r.scratch {
		if binding.From == contract.FromFresh {
			column := &r.args[binding.Arg].table.columns[binding.Word]
			*column, r.scratch[binding] = fresh, *column
		}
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
	// reach is the column that sets a row's size class, or contract.WorkedOut, or 0.
	reach         int
	shared, sides float32
	// scale is the length of one unit of reach, in steps.
	scale float32
}

func (t *table) changed(column int) {
	t.isAstray = t.isAstray || column == contract.PosY
	if t.sorted != nil && (column < contract.RowColumns || column == t.sorted.reach) {
		t.sorted = nil
	}
}

// reaches returns each row's part of a Near's reach, or nil, and the first kernel after those that have worked them out.
func (r *run) reaches() (own, others *contract.Buffer, next int) {
	var parts [2]*contract.Buffer
	next = 1
	for side, column := range []int{r.Rule.OwnReach, r.Rule.OtherReach} {
		switch t := r.args[side].table; column {
		case 0:
		case contract.WorkedOut:
			r.stage("sort")
			r.backend.Map(r.launch(next, t, r.buffer), contract.AllRows)
			parts[side], next = r.buffer(contract.Reach(side)), next+1
		default:
			parts[side] = t.columns[column]
		}
	}
	return parts[0], parts[1], next
}

func (r *run) near(self, other *table) {
	rule := r.Rule
	searched := ordering{reach: rule.OtherReach, shared: r.env.Reach, sides: 1, scale: float32(math.Pow10(int(r.space.Decimals())))}
	if r.tiling != nil { // the search is of a circle around the tiles in reach
		stride, spare := r.tiling.Stride()
		searched.scale, searched.shared = stride, searched.shared+spare
	}
	if r.isSpread() {
		r.inviteNeighbours(other, searched)
	}
	own, others, prepare := r.reaches()
	classes := others
	if own != nil && others != nil {
		searched.sides = 2
	} else if self == other {
		searched.reach, classes = cmp.Or(rule.OwnReach, rule.OtherReach), cmp.Or(own, others)
	}
	r.lost = slices.DeleteFunc(slices.Clone(r.writes), func(word int) bool {
		isRead := func(arg int) bool { return r.uses(contract.Binding{From: contract.FromColumn, Arg: arg, Word: word}) }
		return isRead(0) || self == other && isRead(1)
	})
	r.sort(other, searched, classes)
	if self.sorted == nil { // any order by place keeps its neighbouring rows together
		searching := searched
		searching.reach = rule.OwnReach
		r.sort(self, searching, own)
	}
	r.stage("rule")
	if len(rule.Kernels) > prepare {
		r.backend.Map(r.launch(prepare, other, r.buffer), contract.AllRows)
	}
	search := contract.Search{
		Launch: r.launch(0, self, r.buffer), Self: &self.index, Other: &other.index,
		X: self.columns[contract.PosX], Y: self.columns[contract.PosY], Own: own,
		OtherX: other.columns[contract.PosX], OtherY: other.columns[contract.PosY],
		Shared: searched.shared, Others: others,
	}
	if r.isSpread() {
		search.Blame = r.findGuests(search.Blame)
	}
	r.backend.Near(search)
}

func (r *run) sort(t *table, by ordering, reach *contract.Buffer) {
	if t.sorted != nil && *t.sorted == by && by.reach != contract.WorkedOut {
		return
	}
	t.sorted = &by
	move := []*contract.Buffer{t.columns[contract.PosX]}
	for word, column := range t.columns {
		isLost := t == r.args[0].table && slices.Contains(r.lost, word)
		if word != contract.PosX && !t.isBlank(word) && !isLost {
			move = append(move, column)
		}
	}
	for side, column := range []int{r.Rule.OwnReach, r.Rule.OtherReach} {
		if column == contract.WorkedOut && r.args[side].table == t {
			move = append(move, r.buffer(contract.Reach(side)))
		}
	}
	r.stage("sort")
	r.backend.Sort(contract.Sort{
		Index: &t.index, X: t.columns[contract.PosX], Y: t.columns[contract.PosY], Reach: reach, Move: move,
		Area: contract.Area{
			Size: r.space.Size(), Torus: r.config.Torus, Scale: by.scale,
			Shared: by.shared, Sides: by.sides, Segments: r.config.Segments, Sharers: r.Ranks().Size(),
		},
	})
}

// sortedCopy is scratch with a column, in the order of the discs.
const sortedCopy contract.Source = "sorted "

func disc(word int) contract.Binding { return contract.Binding{From: contract.FromDisc, Word: word} }

func (r *run) cover(t *table) {
	r.stage("sort")
	r.backend.Map(r.launch(0, t, r.buffer), contract.AllRows)
	walk := contract.Walk{Index: &t.discIndex, Disc: make([]*contract.Buffer, r.Rule.DiscWords())}
	if r.isSpread() {
		walk.Lines = r.inviteDiscs(t)
		walk.Merge = r.sendHome()
		defer r.dismiss()
	}

	// Discs lie elsewhere than their stems, so they are sorted apart from the table.
	sort := contract.Sort{
		Index: &t.discIndex, X: r.buffer(disc(contract.DiscColumn)), Y: r.buffer(disc(contract.DiscRow)), Reach: r.buffer(disc(contract.DiscSpan)),
		Area: contract.Area{
			Size:  kernels.Pos{X: r.env.Lattice.Columns, Y: r.env.Lattice.Rows},
			Torus: r.config.Torus, Scale: 1, Shared: 1, Sides: 1, Discs: true, Sharers: r.Ranks().Size(),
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

	if r.lattice != nil { // points are counted straight into their column
		r.lost = r.writes
	}
	for word := range walk.Disc {
		walk.Disc[word] = sorted(disc(word))
	}
	for kernel, k := range r.Rule.Kernels {
		if k.Shape == contract.CoverShape {
			walk.Launches = append(walk.Launches, r.launch(kernel, t, sorted))
		}
	}
	// The walks read copies, so results can go straight to their columns.
	for _, result := range r.Rule.Results {
		switch {
		case result.Arg != 0:
		case walk.Launches[len(walk.Launches)-1].Kernel.Tallies == 0:
			walk.Taken = t.columns[result.Column]
		default:
			walk.Results, walk.Into = append(walk.Results, result), append(walk.Into, t.columns[result.Column])
		}
	}
	r.backend.Sort(sort)
	r.stage("rule")
	if r.lattice != nil {
		r.coverLattice(t, walk)
	} else {
		r.coverCells(t, r.args[1].table, walk)
	}
}

func (r *run) coverLattice(t *table, walk contract.Walk) {
	t.discExtent = r.lattice.raster.Extent
	left := r.lattice.left
	if left != nil { // the rule may read the old field meanwhile
		walk.Left, walk.Pool = left.borrow(), r.lattice.config.Pool
	}
	r.backend.Cover(walk)
	if left != nil {
		left.columns[0], left.spares = walk.Left, append(left.spares, left.columns[0])
	}
	if r.isSpread() && walk.Taken != nil {
		r.sendPointsHome(walk.Taken)
	}
}

func (r *run) coverCells(t, cells *table, walk contract.Walk) {
	const check = 2
	t.discExtent = cells.raster.Extent
	r.backend.Cover(walk)
	if len(r.Rule.Kernels) > check {
		r.backend.Map(r.launch(check, cells, r.buffer), contract.AllRows)
	}
}

var ownerScratch = contract.Binding{From: contract.FromOwner}

func (r *run) link(self, owners *table) {
	var reduce contract.Reduce
	if owners.grid == nil {
		r.findOwners(self, owners)
		reduce.Merge = r.sendHome()
	} else if r.isSpread() {
		reduce.Owners, reduce.Merge = r.sendToCells(owners)
	}
	r.reduce(self, owners, reduce)
	r.dismiss()
	for _, result := range r.Rule.Results {
		owners.changed(result.Column)
	}
}

func (r *run) findOwners(self, owners *table) {
	find := func() {
		r.stage("find")
		r.backend.Find([2]*contract.Buffer(self.columns[r.Rule.Owner:]), [2]*contract.Buffer(owners.columns), r.buffer(ownerScratch))
	}
	if find(); !r.isSpread() {
		return
	}
	residents := self.rows.Count
	if r.inviteOwners(self, owners); r.err == nil && r.guests.all().Len() > 0 {
		find()
	}
	if self == owners { // the guests are there as owners only
		self.rows.Own = &span{End: residents}
	}
}

// reduce runs the rule, and combines its terms into their owners' columns.
func (r *run) reduce(self, owners *table, reduce contract.Reduce) {
	r.stage("rule")
	r.backend.Map(r.launch(0, self, r.buffer), contract.AllRows)
	reduce.Owner, reduce.Blame = r.buffer(ownerScratch), r.blame(owners)
	for i, result := range r.Rule.Results {
		if result.Bins == 0 {
			reduce.Results, reduce.Terms = append(reduce.Results, result), append(reduce.Terms, r.terms(i))
			reduce.Into = append(reduce.Into, r.args[result.Arg].table.columns[result.Column])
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
	children.sorted, children.isAstray = nil, true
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
