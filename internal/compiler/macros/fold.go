package macros

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// line is text with a hole for each of its words: a register, a number or a label.
type line struct {
	form  string
	words []string
}

const (
	hole = "\x00"
	// parameters has a letter for each that a macro may take.
	parameters = "abcdefhijkmnopqrstuvwxyz"
)

func parseLine(text string) (l line) {
	l.form = firstWord(text)
	if strings.HasSuffix(text, ":") {
		l.form = ""
	}
	l.form += word.ReplaceAllStringFunc(text[len(l.form):], func(w string) string {
		l.words = append(l.words, w)
		return hole
	})
	return l
}

func (l line) String() string {
	var text strings.Builder
	for i, part := range strings.Split(l.form, hole) {
		if text.WriteString(part); i < len(l.words) {
			text.WriteString(l.words[i])
		}
	}
	return text.String()
}

// shape is what two lines in a row have in common with all others that one macro can stand for.
type shape struct {
	first, second string
	// places has, for each hole, the index of its word among the distinct ones.
	places string
}

// pair tallies the runs of one shape.
type pair struct {
	shape
	// words are the distinct ones of the first run, and varies says which of them differ in any other.
	words  []string
	varies []bool
	// runs counts them, length is that of their text, and lengths that of each word in all of them.
	runs, length int
	lengths      []int
	name         string
}

// shapeOf also returns the distinct words.
func shapeOf(first, second line) (s shape, words []string) {
	places := make([]byte, 0, len(first.words)+len(second.words))
	for _, w := range slices.Concat(first.words, second.words) {
		if !slices.Contains(words, w) {
			words = append(words, w)
		}
		places = append(places, byte(slices.Index(words, w)))
	}
	return shape{first.form, second.form, string(places)}, words
}

func (p *pair) add(words []string) {
	p.runs++
	p.length += len(p.first) + len(p.second) - len(p.places) + 2
	for _, place := range []byte(p.places) {
		p.length += len(words[place])
	}
	for i, w := range words {
		p.varies[i], p.lengths[i] = p.varies[i] || w != p.words[i], p.lengths[i]+len(w)
	}
}

// saving estimates the bytes that a macro would save, less those of its definition.
func (p *pair) saving() int {
	saving := p.length - p.runs*len("_xy(\n") - len("#define _xy() ; ") - p.length/p.runs
	for i, varies := range p.varies {
		if varies {
			saving -= p.lengths[i] + p.runs
		}
	}
	return saving
}

// call returns the line that stands for a run with some distinct words.
func (p *pair) call(words []string) (l line) {
	for i, w := range words {
		if p.varies[i] {
			l.words = append(l.words, w)
		}
	}
	if l.form = p.name; len(l.words) > 0 {
		l.form += "(" + strings.Repeat(hole+",", len(l.words)-1) + hole + ")"
	}
	return l
}

// define names the macro by its body, so that a change to one rule leaves most of the others' text as it was.
func (p *pair) define(taken map[string]bool) string {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	words, body := slices.Clone(p.words), line{form: p.first + ";" + p.second}
	for i, varies := range p.varies {
		if varies {
			words[i] = parameters[i : i+1]
		}
	}
	for _, place := range []byte(p.places) {
		body.words = append(body.words, words[place])
	}
	p.name = "_"
	for hash := crc32.ChecksumIEEE([]byte(body.String())); len(p.name) < 3 || taken[p.name]; hash /= uint32(len(digits)) {
		p.name += string(digits[hash%uint32(len(digits))])
	}
	taken[p.name] = true
	return fmt.Sprintf("#define %s %s\n", p.call(words), body)
}

// fold joins pairs of lines into macros, those that save most first, and then pairs of those.
func fold(lines []line) string {
	const leastSaving, step = 32, 3
	var text strings.Builder
	taken := map[string]bool{}
	for {
		pairs, words := findPairs(lines)
		best := 0
		for _, p := range pairs {
			if p != nil {
				best = max(best, p.saving())
			}
		}
		if best < leastSaving {
			break
		}
		var shorter []line
		for i := 0; i < len(lines); i++ {
			p := pairs[i]
			if p == nil || p.saving() < max(best/step, leastSaving) {
				shorter = append(shorter, lines[i])
				continue
			}
			if p.name == "" {
				text.WriteString(p.define(taken))
			}
			shorter, i = append(shorter, p.call(words[i])), i+1
		}
		lines = shorter
	}
	for _, l := range lines {
		text.WriteString(l.String() + "\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// findPairs returns the pair that starts at each line, or nil, and its distinct words.
func findPairs(lines []line) (pairs []*pair, words [][]string) {
	pairs, words = make([]*pair, len(lines)), make([][]string, len(lines))
	known := map[shape]*pair{}
	// The start of a function stays where go vet can see it.
	standsAlone := func(l line) bool { return l.form == "" || strings.HasPrefix(l.form, "TEXT") }
	for i := range len(lines) - 1 {
		s, distinct := shapeOf(lines[i], lines[i+1])
		if len(distinct) > len(parameters) || standsAlone(lines[i]) || standsAlone(lines[i+1]) {
			continue
		}
		if known[s] == nil {
			known[s] = &pair{shape: s, words: distinct, varies: make([]bool, len(distinct)), lengths: make([]int, len(distinct))}
		}
		pairs[i], words[i] = known[s], distinct
		pairs[i].add(distinct)
	}
	return pairs, words
}
