package contract

import (
	"fmt"
	"go/scanner"
	"go/token"
	"hash/fnv"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// Declaration identifies a top-level declaration by its tokens and directives, so that
// changes of layout and comments, and moves between files, do not count as edits.
type Declaration struct {
	Name string
	Hash uint64
}

// Declarations are those that the rules of one package use.
type Declarations []Declaration

// At returns those with some indices.
func (all Declarations) At(indices ...int) (some []Declaration) {
	for _, i := range indices {
		some = append(some, all[i])
	}
	return some
}

// Site is a place in a rule's source: a token, by its number, of one of Rule.Uses.
type Site struct{ Use, Token int }

// Scanned is a declaration as it lies in a file.
type Scanned struct {
	Hash uint64
	// Tokens has the position of each token and directive.
	Tokens []token.Position
}

// Scan splits Go source into its top-level declarations.
func Scan(name string, source []byte) (declarations []Scanned) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile(name, -1, len(source))
	s.Init(file, source, nil, scanner.ScanComments)
	hash, depth, separator := fnv.New64a(), 0, ""
	var tokens []token.Position
	for {
		at, kind, text := s.Scan()
		switch kind {
		case token.EOF:
			return declarations
		case token.COMMENT:
			if !strings.HasPrefix(text, DirectivePrefix) {
				continue
			}
			text = strings.Join(strings.Fields(text), "")
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth, separator = depth-1, "" // one before a closing bracket is a matter of layout
		case token.COMMA, token.SEMICOLON:
			separator += kind.String()
			if depth == 0 && kind == token.SEMICOLON {
				declarations = append(declarations, Scanned{Hash: hash.Sum64(), Tokens: tokens})
				hash, tokens, separator = fnv.New64a(), nil, ""
			}
			continue
		}
		hash.Write([]byte(separator + " " + kind.String() + " " + text))
		tokens, separator = append(tokens, file.PositionFor(at, false)), ""
	}
}

// DirectivePrefix starts the comments that wealdgen reads.
const DirectivePrefix = "//weald:"

// SourceFiles are the files of a package that its rules were compiled from.
type SourceFiles struct {
	// Package is its import path.
	Package string
	Files   fs.FS
	// Borrowed lists the declarations that the rules use from other packages than Weald's own, by import path.
	Borrowed map[string][]Declaration
	Rules    []*Rule

	once         sync.Once
	declarations map[uint64]Scanned
}

// Sources lists those of all the program's packages that have rules.
var Sources []*SourceFiles

// Register adds a package to Sources, as the program starts.
func Register(s *SourceFiles) *SourceFiles {
	Sources = append(Sources, s)
	return s
}

func (s *SourceFiles) find(d Declaration) (Scanned, bool) {
	s.once.Do(func() {
		s.declarations = map[uint64]Scanned{}
		names, _ := fs.Glob(s.Files, "*.go") // the pattern is sound
		for _, name := range names {
			source, _ := fs.ReadFile(s.Files, name) // what cannot be read counts as changed
			for _, scanned := range Scan(name, source) {
				s.declarations[scanned.Hash] = scanned
			}
		}
	})
	scanned, found := s.declarations[d.Hash]
	return scanned, found
}

// Check returns an error if one of the declarations is no longer in the files.
func (s *SourceFiles) Check(used []Declaration) error {
	for _, d := range used {
		if _, found := s.find(d); !found {
			return fmt.Errorf("%s has changed since the rule was compiled: run go generate", d.Name)
		}
	}
	return nil
}

// Line is a line of a source file.
type Line struct {
	File   string
	Number int
	Text   string
}

// Lines returns those on which a rule that has passed Check can raise a fault.
func (s *SourceFiles) Lines(rule *Rule, code uint32) (lines []Line) {
	for _, site := range rule.Sites[code-1] {
		declaration, _ := s.find(rule.Uses[site.Use])
		at := declaration.Tokens[site.Token]
		source, _ := fs.ReadFile(s.Files, at.Filename)
		line := Line{File: at.Filename, Number: at.Line, Text: strings.TrimSpace(strings.Split(string(source), "\n")[at.Line-1])}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
