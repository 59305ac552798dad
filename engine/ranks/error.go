package ranks

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"slices"
)

// Error is another rank's, which has the error itself.
type Error struct {
	Rank int
	Text string
	// Order is that of an [Ordered] error, and Copy is a copy of its exported fields.
	Order []uint64
	Copy  Ordered
	// Causes has the texts of the errors that it wraps.
	Causes []string
}

func (e *Error) Error() string { return e.Text }

// Is lets all ranks tell the same cause, such as [context.Canceled].
func (e *Error) Is(target error) bool { return slices.Contains(e.Causes, target.Error()) }

// Unwrap lets all ranks find the same [Ordered] error.
func (e *Error) Unwrap() error { return e.Copy }

// Ordered is an error that knows which of several comes first. Otherwise it is that of the lowest rank.
// Its type must be given to [gob.Register].
type Ordered interface {
	error
	Order() []uint64
}

func (t *Team) describe(own error) []byte {
	if own == nil {
		return nil
	}
	described := Error{Rank: t.Rank(), Text: own.Error()}
	if ordered, ok := errors.AsType[Ordered](own); ok {
		described.Order, described.Copy = ordered.Order(), ordered
	}
	described.Causes = causesOf(own)
	for _, kind := range []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission} { // the system's errors are these without wrapping them
		if errors.Is(own, kind) {
			described.Causes = append(described.Causes, kind.Error())
		}
	}
	var report bytes.Buffer
	if err := gob.NewEncoder(&report).Encode(described); err != nil {
		return t.describe(errors.New(own.Error() + ", and " + err.Error()))
	}
	return report.Bytes()
}

// causesOf returns the texts of an error and of all that it wraps.
func causesOf(err error) []string {
	if err == nil {
		return nil
	}
	texts := append([]string{err.Error()}, causesOf(errors.Unwrap(err))...)
	switch err := err.(type) { //nolint:errorlint // this is the walk that errors.As would make
	case *Error:
		texts = append(texts, err.Causes...)
	case interface{ Unwrap() []error }:
		for _, cause := range err.Unwrap() {
			texts = append(texts, causesOf(cause)...)
		}
	}
	return texts
}

func (t *Team) firstError(own error) error {
	report := t.describe(own)
	lengths := t.announce(slices.Repeat([]int64{int64(len(report))}, t.Size()))
	var first *Error
	for _, text := range passAround(t, report, lengths) {
		var other Error
		if len(text) > 0 && gob.NewDecoder(bytes.NewReader(text)).Decode(&other) == nil && (first == nil || slices.Compare(other.Order, first.Order) < 0) {
			first = &other
		}
	}
	switch {
	case first == nil:
		return nil
	case own != nil && own.Error() == first.Text:
		return own
	}
	return first
}
