package enginetest

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/weald-sim/weald/kernels/contract"
)

// stale finds generated code that no longer matches its source in ways that the engine cannot see by itself:
// through a function of another package, or a shader that is not the rule's own.
var stale = sync.OnceValue(func() (problems error) {
	for _, source := range contract.Sources {
		for _, rule := range source.Rules {
			if err := errors.Join(source.Check(rule.Uses), checkShaders(rule)); err != nil {
				problems = errors.Join(problems, fmt.Errorf("rule %s: %w", rule.Name, err))
			}
		}
		for _, path := range slices.Sorted(maps.Keys(source.Borrowed)) {
			if err := checkBorrowed(path, source.Borrowed[path]); err != nil {
				problems = errors.Join(problems, fmt.Errorf("a rule of %s uses %s, where %w", source.Package, path, err))
			}
		}
	}
	return problems
})

func checkShaders(rule *contract.Rule) error {
	for _, k := range rule.Kernels {
		if _, err := k.ReadShader(); err != nil && k.Shader != "" {
			return err
		}
	}
	return nil
}

// checkBorrowed passes where there is no source to look at, as for a test that was carried to another machine.
func checkBorrowed(path string, used []contract.Declaration) error {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", path).Output()
	if err != nil {
		return nil
	}
	return (&contract.SourceFiles{Files: os.DirFS(strings.TrimSpace(string(dir)))}).Check(used)
}
