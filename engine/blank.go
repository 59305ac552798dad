package engine

import (
	"bytes"
	"cmp"

	"github.com/weald-sim/weald/kernels/contract"
)

// content says what a column's buffer holds. Until something writes a column it
// is blank: all zero, and so neither sorted, compacted nor saved. That is why a
// model pays nothing for the columns of a process that is switched off.
type content uint8

const (
	written content = iota
	// unset is a blank column whose buffer holds anything, or has no memory.
	unset
	// zeroed is a blank column whose buffer has a zero for each row.
	zeroed
)

// mayBeBlank counts in the upper half of an ID, which is zero for the rows that the host adds.
func (t *table) mayBeBlank(word int) bool {
	return word >= contract.RowColumns || word == contract.IDHigh || t.hasLayers()
}

func (t *table) isBlank(word int) bool { return t.contents[word] != written }

// forReading makes a column's buffer hold its values.
func (t *table) forReading(word int) {
	if t.contents[word] == unset {
		t.world.backend.Clear(t.columns[word])
		t.contents[word] = zeroed
	}
}

// blankColumn is what kernels read in place of any of a table's blank columns, so that those need no memory of their own.
type blankColumn struct {
	*contract.Buffer
	isZeroed bool
}

// forKernels is forReading for a column that only kernels read.
func (t *table) forKernels(word int) {
	if t.isBlank(word) && !t.blank.isZeroed {
		t.blank = blankColumn{Buffer: cmp.Or(t.blank.Buffer, &contract.Buffer{Rows: t.rows}), isZeroed: true}
		t.world.backend.Clear(t.blank.Buffer)
	}
}

func (t *table) forWriting(word int) {
	t.forReading(word)
	t.contents[word] = written
}

// grew notes that the table may have rows that no blank buffer has a zero for.
func (t *table) grew() {
	t.blank.isZeroed = false
	for word := range t.contents {
		t.contents[word] = min(t.contents[word], unset)
	}
}

// writtenColumns returns the columns that must follow when rows move.
func (t *table) writtenColumns() (columns []*contract.Buffer) {
	for word, column := range t.columns {
		if !t.isBlank(word) {
			columns = append(columns, column)
		}
	}
	return columns
}

// write copies words from the host, unless they leave a blank column blank.
func (t *table) write(word, at int, words []uint32) {
	isZero := allZero(words)
	t.margins[word] = nil
	if !isZero {
		t.authors[word] = theHost
	}
	if t.isBlank(word) {
		if isZero {
			return
		}
		if t.forWriting(word); t.world.wait() != nil {
			return
		}
	}
	if len(words) > 0 {
		t.world.backend.Write(t.columns[word], at, words)
	}
}

func allZero(words []uint32) bool {
	// Comparing the bytes with themselves, one further on, takes the library's vector code.
	all := bytesOf(words)
	return len(all) == 0 || all[0] == 0 && bytes.Equal(all[1:], all[:len(all)-1])
}

// prepareColumns readies all the columns that the pass reads or writes.
func (r *run) prepareColumns() {
	rule, self := r.Rule, r.args[0].table
	for _, word := range r.writes {
		self.forWriting(word)
	}
	for _, result := range rule.Results {
		r.args[result.Arg].table.forWriting(result.Column)
	}
	for i, kernel := range rule.Kernels {
		for slot, binding := range kernel.Buffers {
			switch t := r.args[binding.Arg].table; {
			case !r.needs(i, slot):
			case r.isChildColumn(binding), binding.From == contract.FromFresh:
				t.forWriting(binding.Word)
			case readsColumn(binding):
				t.forKernels(binding.Word)
			}
		}
	}
	switch rule.Kind {
	case contract.Near:
		self.forReading(max(rule.OwnReach, 0))
		r.args[1].table.forReading(max(rule.OtherReach, 0))
	case contract.Link:
		if r.args[1].table.grid == nil {
			self.forReading(rule.Owner)
			self.forReading(rule.Owner + 1)
			r.args[1].table.forReading(contract.IDHigh)
		}
	}
}

// childBuffer is like buffer, but lets the zeros for the children's blank columns fall into scratch.
func (r *run) childBuffer(binding contract.Binding) *contract.Buffer {
	if r.isChildColumn(binding) && r.args[1].table.isBlank(binding.Word) {
		binding = contract.Binding{From: "unwanted", Arg: 1}
	}
	return r.buffer(binding)
}
