package gpu

import (
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// extent is the rows of a table that an operation concerns. There are count of them, and most bounds that.
type extent struct {
	first, most int
	count       dispatch.Word
}

// extent returns a span of a table, or for nil all its rows.
func (b *Backend) extent(of *contract.Rows, span *contract.Span) extent {
	if span != nil {
		return extent{first: span.First, most: span.Len(), count: b.number(span.Len())}
	}
	rows := b.rows(of)
	return extent{most: rows.most, count: rows.count()}
}

// number returns a word of the control block with a value that the host knows. It is the count of a table without columns.
func (b *Backend) number(value int) dispatch.Word {
	if b.numbers == nil {
		b.numbers = map[int]dispatch.Word{}
	}
	if b.numbers[value] == 0 {
		b.numbers[value] = b.rows(&contract.Rows{Count: value}).count()
	}
	return b.numbers[value]
}

// snapshot copies a span that its owner may change before the operation is planned.
func snapshot(span *contract.Span) *contract.Span {
	if span == nil {
		return nil
	}
	return new(*span)
}
