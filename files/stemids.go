package files

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// widestTree is the most metres between the stems of one tree.
const widestTree = 10

// plainIDNames are those of an id that does not say what it is the id of.
const plainIDNames = "id no nr num number label tagno tagid tagnumber individual"

// stemIDs tells the rows of one stem from those of another.
type stemIDs struct {
	// columns together make an id, and the last of them is the most particular.
	columns []int
	// hashes holds each row's id, or 0 if it has none.
	hashes []uint64
}

// chooseIDs takes the tree's id even where no result needs it, since stems may be numbered within their trees.
func (r *reading) chooseIDs() error {
	choice := r.options.Columns[RoleStem]
	if choice == "" && r.header.isFromRun() { // its other ids are labels, which offspring lack
		r.ids.columns = []int{0}
		return nil
	}
	if choice != "" || len(r.header.candidates(RoleStem, "")) == 1 {
		if err := r.take(RoleStem); err != nil {
			return err
		}
	}
	if r.Has(RoleTree) {
		r.ids.columns = []int{r.columns[RoleTree]}
	} else {
		r.ids.columns = r.header.candidates(RoleTree, "")
	}
	if r.Has(RoleStem) {
		r.ids.columns = append(r.ids.columns, r.columns[RoleStem])
	}
	if r.ids.columns == nil {
		r.ids.columns = r.header.matching(func(i int) bool { return r.header.headings[i].isOneOf(plainIDNames) })
	}
	if r.ids.columns != nil {
		r.ids.hashes = make([]uint64, 0, r.expectedRows())
	}
	return nil
}

func (ids *stemIDs) add(cells []string, numbers *numberReader) {
	if ids.columns == nil {
		return
	}
	var hash uint64
	if !numbers.isMissing(cells[ids.columns[len(ids.columns)-1]]) {
		for _, column := range ids.columns {
			for _, c := range []byte(cells[column]) {
				hash = (hash ^ uint64(c)) * 0x100000001b3
			}
			hash = scramble(hash + 1)
		}
	}
	ids.hashes = append(ids.hashes, hash)
}

// eachRepeat visits each living stem that has the id and the spot of an earlier one, with that one.
func (r *reading) eachRepeat(visit func(stem, first int)) {
	hashes := r.ids.hashes
	// A slot holds the top of a hash and then a stem plus one, so that a probe seldom looks elsewhere.
	slots := make([]uint64, 1<<bits.Len(uint(len(hashes)+len(hashes)/2)))
	last := uint64(len(slots) - 1)
	for stem, id := range hashes {
		if id == 0 || !r.Standing(stem) {
			continue
		}
		hash := id ^ hashOfSpot(r.X[stem], r.Y[stem])
		for at := hash & last; ; at = (at + 1) & last {
			if slots[at] == 0 {
				slots[at] = hash>>32<<32 | uint64(stem+1)
				break
			}
			if first := int(uint32(slots[at])) - 1; slots[at]>>32 == hash>>32 && hashes[first] == id && r.distance(stem, first) == 0 {
				visit(stem, first)
				break
			}
		}
	}
}

func (m *StemMap) distance(a, b int) float64 { return math.Hypot(m.X[a]-m.X[b], m.Y[a]-m.Y[b]) }

func (m *StemMap) sameSizes(a, b int) bool {
	return !slices.ContainsFunc([][]float64{m.DBH, m.Height, m.CrownRadius}, func(sizes []float64) bool {
		return sizes != nil && cmp.Compare(sizes[a], sizes[b]) != 0
	})
}

// countRepeatsOnce leaves out the rows that were entered twice. A tag or a tree's
// id serves as a stem's id only if the file gives no sign of trees with several stems.
func (r *reading) countRepeatsOnce() error {
	const enoughToTell = 20 // rows
	allDiffer := !r.Has(RoleStem) && r.Tree != nil && r.count(func(i int) bool { return int(r.Tree[i]) != i }) == 0
	if r.ids.columns == nil || r.options.Columns[RoleStem] == NoColumn || allDiffer {
		return nil
	}
	var same, firsts, different []int
	comeRound := 0
	r.eachRepeat(func(stem, first int) {
		if r.sameSizes(stem, first) {
			same, firsts = append(same, stem), append(firsts, first)
			return
		}
		if different = append(different, stem); r.distance(stem, stem-1) != 0 {
			comeRound++
		}
	})
	column := r.ids.columns[len(r.ids.columns)-1]
	ofTrees := r.header.headings[column].mentions("tree baum")
	if r.Has(RoleStem) && !r.oneStand && comeRound >= enoughRepeats && 5*comeRound >= r.count(r.Standing) {
		return fmt.Errorf("%s (from %s) have the %q and the spot of an earlier stem but another size, and no column tells the censuses apart: "+
			"keep only one in the file, or pass --one-stand", countOfRows(len(different)), r.lineOf(different[0]), r.header.names[column])
	}
	if r.Has(RoleStem) {
		r.noteRows(different, "with the id and the spot of an earlier stem but another size, and counted as a further stem")
	} else if len(different) > 0 || ofTrees && r.Len() < enoughToTell || !r.sameCells(same, firsts) {
		r.noteRows(same, "with the tree, the spot and the size of an earlier one, and counted as a further stem; if entered twice, pass --stem-id "+r.header.typed(column))
		return nil
	}
	if same != nil && r.Absent == nil {
		r.Absent = make([]bool, r.Len())
	}
	for _, stem := range same {
		r.Absent[stem] = true
	}
	r.noteRows(same, "left out as entered twice, with the id, the spot and the size of an earlier one; --stem-id none keeps such rows")
	return nil
}

// sameCells reports whether the rows of two lists are the same, one by one. Stems
// may differ in a size that was not read. Columns that may only number the rows do not count.
func (r *reading) sameCells(stems, others []int) bool {
	if stems == nil {
		return true
	}
	texts := map[int32]string{}
	for _, stem := range slices.Concat(stems, others) {
		texts[r.lines[stem]] = ""
	}
	compared := r.header.matching(func(i int) bool {
		return r.header.names[i] != "" && !r.header.headings[i].isOneOf(plainIDNames+" fid objectid uid row x")
	})
	_ = r.sheet.Each(func(line int, cells []string) error { // it has been read once without error
		if _, wanted := texts[int32(line)]; wanted {
			for _, column := range compared {
				texts[int32(line)] += cells[column] + "\x00"
			}
		}
		return nil
	})
	return slices.EqualFunc(stems, others, func(a, b int) bool { return texts[r.lines[a]] == texts[r.lines[b]] })
}

// separateTrees takes apart the trees that share an id only because ids start again, as in each quadrat.
func (r *reading) separateTrees() {
	const stool = 2 // metres
	var far []int
	later := 0
	for stem, first := range r.Tree {
		if int(first) == stem {
			continue
		}
		if later++; r.distance(stem, int(first)) > widestTree {
			far = append(far, stem)
		}
	}
	name := r.header.names[r.columns[RoleTree]]
	if len(far) < 2 || 4*len(far) < later {
		r.noteRows(far, fmt.Sprintf("over %d m from another stem with the same %q, yet taken as one tree with it; --tree-id none makes each stem a tree", widestTree, name))
		return
	}
	type place struct {
		id   int32
		x, y float64
	}
	trees := map[place]int32{}
	for stem, id := range r.Tree {
		at := place{id, math.Floor(r.X[stem] / stool), math.Floor(r.Y[stem] / stool)}
		r.Tree[stem] = int32(stem)
		for around := range 9 {
			if first, ok := trees[place{id, at.x + float64(around%3-1), at.y + float64(around/3-1)}]; ok && r.distance(stem, int(first)) <= stool {
				r.Tree[stem] = first
			}
		}
		if int(r.Tree[stem]) == stem {
			trees[at] = int32(stem)
		}
	}
	r.notef("the values of %q start again from place to place, so stems are one tree only if they share one and stand within %d m", name, stool)
}

// treeReader numbers each tree by its first stem.
func (m *StemMap) treeReader() func(string, int) error {
	// Most ids are small numbers, which need no hashing. Both tables hold a stem plus one.
	var byNumber []int32
	byText, limit := map[string]int32{}, 4*m.expectedRows()
	m.Tree = make([]int32, 0, m.expectedRows())
	return func(cell string, _ int) error {
		first := int32(len(m.Tree)) + 1
		switch number, small := smallNumber(cell, limit); {
		case m.numbers.isMissing(cell): // a tree by itself
		case small:
			byNumber = append(byNumber, make([]int32, max(0, number+1-len(byNumber)))...)
			first = cmp.Or(byNumber[number], first)
			byNumber[number] = first
		case byText[cell] > 0:
			first = byText[cell]
		default:
			byText[strings.Clone(cell)] = first
		}
		m.Tree = append(m.Tree, first-1)
		return nil
	}
}

// smallNumber refuses a leading zero, since the tags 007 and 7 differ.
func smallNumber(text string, limit int) (int, bool) {
	if text == "" || text[0] < '1' || text[0] > '9' {
		return 0, false
	}
	number, err := strconv.Atoi(text)
	return number, err == nil && number < limit
}
