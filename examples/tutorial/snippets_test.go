package tutorial

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var (
	snippet = regexp.MustCompile("(?s)```(?:go|text)\n(.*?)```")
	margin  = regexp.MustCompile(`(?m)^\t*(// )?`)
)

// A page's code and output must be that of the examples, whatever its indentation.
func TestThePagesQuoteTheExamples(t *testing.T) {
	read := func(names ...string) (all string) {
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			all += margin.ReplaceAllString(string(text), "")
		}
		return all
	}
	for page, source := range map[string]string{
		"embedding.md": read("rules.go", "rules_test.go", "program_test.go"),
		"own-model.md": read("../starter/model/rules.go", "../starter/model/model.go"),
	} {
		snippets := snippet.FindAllStringSubmatch(read("../../docs/"+page), -1)
		if len(snippets) == 0 {
			t.Errorf("%s has no snippets", page)
		}
		for _, s := range snippets {
			if !strings.Contains(source, "\n"+s[1]) {
				t.Errorf("%s has this, which is in no example:\n%s", page, s[1])
			}
		}
	}
}
