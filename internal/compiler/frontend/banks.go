package frontend

import (
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// fewestBins is the length from which it is cheaper to index an array of results than to offer the term to each element.
const fewestBins = 8

// bank is an array of results of which one run of the rule changes just one, as in sum[other.Species] += x.
type bank struct {
	// sink gathers the term, whichever element it is for.
	*sink
	elements []*sink
	index    *ir.Node
	// spoilt says that its elements are changed in some other way too.
	spoilt bool
}

// bankAt returns the bank that a place stands for, or nil if it is none.
func (m *machine) bankAt(p place) *bank {
	elements := make([]*sink, len(p))
	for i, choice := range p {
		elements[i] = choice.cells[0].sink
	}
	b := elements[0].bank
	if b != nil && b.index == p[0].which && slices.Equal(b.elements, elements) {
		return b
	}
	b = &bank{sink: &sink{leaf: elements[0].leaf, arg: elements[0].arg, column: elements[0].column, start: elements[0].start}, elements: elements, index: p[0].which}
	b.Name = commonName(elements[0].Name, elements[len(p)-1].Name)
	b.spoilt = len(p) < fewestBins || b.index.Depth > 0
	for i, element := range elements {
		if element.bank != nil {
			element.bank.spoilt, b.spoilt = true, true
		}
		b.spoilt = b.spoilt || element.column != b.column+i*b.stride() || element.start != b.start
		element.bank = b
	}
	if b.spoilt {
		return nil
	}
	return b
}

func (b *bank) stride() int { return b.elements[1].column - b.column }

// commonName returns the name of the array that two elements lie in, or of the one element.
func commonName(first, last string) string {
	for i := range min(len(first), len(last)) {
		if first[i] != last[i] {
			return first[:strings.LastIndex(first[:i], "[")]
		}
	}
	return first
}

// gathered returns the results that the rule changed: the banks that can be used, and the other sinks.
func gathered(sinks []*sink) (plain []*sink, banks []*bank) {
	for _, s := range sinks {
		switch {
		case s.reduction == "":
		case s.bank.spoilt:
			plain = append(plain, s)
		case s == s.bank.elements[0]:
			banks = append(banks, s.bank)
		}
	}
	return plain, banks
}
