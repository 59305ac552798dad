package neon

import (
	"fmt"
	"regexp"
	"strings"
)

// wordMacros put several encoded instructions on a line, which takes a sixth off a file that users commit.
const wordMacros = `#define W1(a) WORD $a
#define W2(a, b) W1(a); W1(b)
#define W3(a, b, c) W2(a, b); W1(c)
#define W4(a, b, c, d) W3(a, b, c); W1(d)
#define W5(a, b, c, d, e) W4(a, b, c, d); W1(e)
#define W6(a, b, c, d, e, f) W5(a, b, c, d, e); W1(f)
#define Q FMOVQ
`

var wordRun = regexp.MustCompile(`(?m)(^WORD \$\w+\n){1,6}`)

func packWords(text string) string {
	return wordRun.ReplaceAllStringFunc(strings.ReplaceAll(text, "\nFMOVQ ", "\nQ "), func(lines string) string {
		words := strings.Fields(strings.ReplaceAll(lines, "WORD $", ""))
		return fmt.Sprintf("W%d(%s)\n", len(words), strings.Join(words, ","))
	})
}
