package glsl

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/weald-sim/weald/internal/compiler/frontend"
	"github.com/weald-sim/weald/internal/compiler/hoist"
	"github.com/weald-sim/weald/kernels/contract"
)

// The back end refuses a dispatch whose buffers do not fit the kernel's Access. This checks that the GLSL keeps to it too.
func TestShadersKeepToTheAccessThatTheyDeclare(t *testing.T) {
	allowed := map[*regexp.Regexp]byte{
		regexp.MustCompile(`(?:BUFFER\(|Input\(column)(\d+)\)`): contract.ReadOnly,
		regexp.MustCompile(`RESULT\((\d+)\)\[index\] = `):       contract.Written,
	}
	pkg, err := frontend.Compile("../../../engine/internal/testrules")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[byte]bool{}
	for _, rule := range pkg.Rules {
		for _, k := range rule.Code {
			hoist.Shared(k)
			access, source := Demands(k).Access, Shader(k)
			for use, letter := range allowed {
				for _, match := range use.FindAllStringSubmatch(source, -1) {
					if slot, _ := strconv.Atoi(match[1]); access[slot] != letter {
						t.Errorf("%s has %s, but declares %q", k.Name, match[0], access)
					}
					seen[letter] = true
				}
			}
			for _, letter := range []byte(access) {
				seen[letter] = seen[letter] || letter == contract.Aliased
			}
		}
	}
	if !seen[contract.ReadOnly] || !seen[contract.Written] || !seen[contract.Aliased] {
		t.Errorf("the rules lack a kind of access: %v", seen)
	}
}
