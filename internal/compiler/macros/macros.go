// Package macros shortens assembly, which users commit, by putting a macro in the place of each run of lines that it stands for.
// The machine code stays the same.
package macros

import (
	"regexp"
	"slices"
	"strings"
)

// Set is the macros of one architecture, in the order in which they are tried. One may use those before it.
type Set []macro

type macro struct {
	definition, name string
	parameters       []string
	lines            []line
}

// line matches one line of a macro's body. Its groups capture the parameters whose numbers are in captures.
type line struct {
	mnemonic string
	pattern  *regexp.Regexp
	captures []int
}

var (
	definition = regexp.MustCompile(`(?m)^#define (\w+)(?:\((.*?)\))? (.*)$`)
	word       = regexp.MustCompile(`\w+`)
)

// Parse reads lines of #define. A macro without parameters is another name for a mnemonic.
func Parse(definitions string) (set Set) {
	for _, parts := range definition.FindAllStringSubmatch(definitions, -1) {
		m := macro{definition: parts[0] + "\n", name: parts[1], parameters: word.FindAllString(parts[2], -1)}
		for text := range strings.SplitSeq(strings.ReplaceAll(parts[3], ", ", ","), "; ") {
			m.lines = append(m.lines, m.parseLine(text))
		}
		set = append(set, m)
	}
	return set
}

func (m macro) parseLine(text string) line {
	l := line{mnemonic: word.FindString(text)}
	pattern := word.ReplaceAllStringFunc(regexp.QuoteMeta(text), func(name string) string {
		if i := slices.Index(m.parameters, name); i >= 0 {
			l.captures = append(l.captures, i)
			return `(-?\w+|\w*\(\w+\))` // a number, a register or a simple address
		}
		return name
	})
	l.pattern = regexp.MustCompile("^" + pattern + "$")
	return l
}

// Shorten returns assembly that uses the macros, after the definitions of those that it needs.
func (s Set) Shorten(text string) string {
	lines := strings.Split(text, "\n")
	for _, m := range s {
		var shorter []string
		for len(lines) > 0 {
			next, count := m.take(lines)
			shorter, lines = append(shorter, next), lines[count:]
		}
		lines = shorter
	}

	used := map[string]bool{}
	for _, text := range lines {
		used[firstWord(text)] = true
	}
	definitions := ""
	for _, m := range slices.Backward(s) {
		if used[m.name] {
			definitions = m.definition + definitions
			for _, l := range m.lines {
				used[l.mnemonic] = true
			}
		}
	}
	return definitions + strings.Join(lines, "\n")
}

func firstWord(text string) string { return text[:strings.IndexAny(text+" ", " (")] }

// take returns what stands for the first of some lines, and for how many. That is the first itself, unless the macro fits.
func (m macro) take(lines []string) (text string, count int) {
	if len(lines) < len(m.lines) || firstWord(lines[0]) != m.lines[0].mnemonic {
		return lines[0], 1
	}
	if m.parameters == nil {
		return m.name + strings.TrimPrefix(lines[0], m.lines[0].mnemonic), 1
	}
	arguments, isBound := make([]string, len(m.parameters)), make([]bool, len(m.parameters))
	for i, l := range m.lines {
		found := l.pattern.FindStringSubmatch(lines[i])
		if found == nil {
			return lines[0], 1
		}
		for group, parameter := range l.captures {
			if isBound[parameter] && arguments[parameter] != found[1+group] {
				return lines[0], 1
			}
			arguments[parameter], isBound[parameter] = found[1+group], true
		}
	}
	return m.name + "(" + strings.Join(arguments, ",") + ")", len(m.lines)
}
