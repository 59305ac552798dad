// Package choice picks one of a file's parts, such as a workbook's sheets, and never guesses between two.
package choice

import (
	"fmt"
	"slices"
	"strings"
)

// Wish is what the user said of the part to read.
type Wish struct {
	// Name is empty if they said nothing.
	Name string
	// Chooser is the flag or key by which they can name a part, if there is one.
	Chooser string
}

// Among returns the index of the part that is wished for, or else of the only likely one. The kind is "sheet" or "layer".
func (w Wish) Among(kind string, names []string, likely func(part int) bool) (int, error) {
	var fitting []string
	for i, name := range names {
		if w.Name == "" && likely(i) || w.Name != "" && strings.EqualFold(name, w.Name) {
			fitting = append(fitting, name)
		}
	}
	switch {
	case len(fitting) == 1:
		return slices.Index(names, fitting[0]), nil
	case w.Name != "":
		return 0, fmt.Errorf("it has no %s called %q, only %s", kind, w.Name, quoted(names))
	case len(fitting) == 0:
		return 0, fmt.Errorf("it has no %s with anything to read", kind)
	case w.Chooser == "":
		return 0, fmt.Errorf("any of its %ss %s could be meant: save the right one as a file of its own", kind, quoted(fitting))
	}
	return 0, fmt.Errorf("any of its %ss %s could be meant: choose one with %s %q", kind, quoted(fitting), w.Chooser, fitting[0])
}

func quoted(names []string) string {
	return strings.Trim(fmt.Sprintf("%.40q", names[:min(len(names), 20)]), "[]")
}
