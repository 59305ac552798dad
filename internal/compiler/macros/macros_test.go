package macros

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const bump = "#define BUMP(by, x) LEAQ by(x), x\n"

var set = Parse("#define UNUSED(x) PUSHQ x\n" + bump + "#define NEXT(x, again) BUMP(4, x); JMP again\n#define mq MOVQ")

func TestOnlyTheMacrosInUseAreDefined(t *testing.T) {
	const want = bump + "#define NEXT(x, again) BUMP(4, x); JMP again\n#define mq MOVQ\nl1:\nmq 8(DX),R8\nNEXT(R8,l1)\n"
	if got := set.Shorten("l1:\nMOVQ 8(DX),R8\nNEXT(R8,l1)\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestShortenedTextAssemblesToTheSameCode(t *testing.T) {
	rng, text := rand.New(rand.NewPCG(1, 2)), ""
	register := func() string { return fmt.Sprint("R", 8+rng.IntN(3)) }
	for i := range 2000 {
		if i%100 == 0 {
			text += fmt.Sprintf("\nTEXT ·f%d(SB), 4, $0-8\n", i)
		}
		text += []string{
			fmt.Sprintf("MOVQ %d(DX),%s\nMOVL (%[2]s)(%s*4),%s\n", 8*rng.IntN(99), register(), register(), register()),
			fmt.Sprintf("l%d:\nBUMP(-4,%s)\nCMPQ %[2]s,$%d\nJCS l%[1]d\n", i, register(), rng.IntN(2)),
			fmt.Sprintf("VADDPS.Z Z%d,Z%d,K1,Z%d\n", rng.IntN(3), rng.IntN(3), rng.IntN(3)),
			"VZEROUPPER\nRET\n",
		}[rng.IntN(4)]
	}
	short := set.Shorten(text)
	if len(short) > len(text)/2 {
		t.Errorf("%d bytes became %d", len(text), len(short))
	}
	if got, want := assemble(t, short), assemble(t, bump+text); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the machine code differs, in %d and %d lines", len(got), len(want))
	}
}

// assemble returns the lines of the assembler's listing that hold bytes.
func assemble(t *testing.T, text string) []string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a.s"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	asm := exec.CommandContext(t.Context(), "go", "tool", "asm", "-S", "-p", "a", "-o", filepath.Join(folder, "a.o"), filepath.Join(folder, "a.s"))
	asm.Env = append(os.Environ(), "GOARCH=amd64")
	listing, err := asm.CombinedOutput()
	if err != nil {
		t.Fatal(err, strings.TrimSpace(string(listing)))
	}
	return regexp.MustCompile(`0x\w{4}( [0-9a-f]{2})+ `).FindAllString(string(listing), -1)
}
