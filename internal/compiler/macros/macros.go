// Package macros shortens assembly, which users commit, by putting a macro in the place of each run of lines that recurs.
// The machine code stays the same.
package macros

import (
	"regexp"
	"slices"
	"strings"
)

// Set is the macros that one architecture's assembly is written with. One may use those before it.
type Set []macro

// macro is another name for a mnemonic if it has no parameters.
type macro struct{ definition, name, parameters, body string }

var (
	definition = regexp.MustCompile(`(?m)^#define (\w+)(\(.*?\))? (.*)$`)
	word       = regexp.MustCompile(`\w+`)
)

// Parse reads lines of #define.
func Parse(definitions string) (set Set) {
	for _, parts := range definition.FindAllStringSubmatch(definitions, -1) {
		set = append(set, macro{definition: parts[0] + "\n", name: parts[1], parameters: parts[2], body: parts[3]})
	}
	return set
}

// Shorten returns assembly that uses these macros and some that it finds for itself, after their definitions.
func (s Set) Shorten(text string) string {
	aliases, used := map[string]string{}, map[string]bool{}
	for _, m := range s {
		if m.parameters == "" {
			aliases[m.body] = m.name
		}
	}
	var lines []line
	for text := range strings.SplitSeq(text, "\n") {
		first := firstWord(text)
		if alias := aliases[first]; alias != "" && !strings.Contains(text, "(FP)") { // go vet has to see how an argument is read
			text, first = alias+text[len(first):], alias
		}
		used[first], lines = true, append(lines, parseLine(text))
	}

	definitions := ""
	for _, m := range slices.Backward(s) {
		if used[m.name] {
			definitions = m.definition + definitions
			for _, name := range word.FindAllString(m.body, -1) {
				used[name] = true
			}
		}
	}
	return definitions + fold(lines)
}

func firstWord(text string) string { return text[:strings.IndexAny(text+" ", " (")] }
