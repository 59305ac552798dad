package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// checkout is Weald's module. Its path is absolute, since tests change their folder.
var checkout = func() fs.FS {
	path, _ := filepath.Abs("..") // a test that needs it will fail
	return os.DirFS(path)
}()

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return weald(checkout).execute(ctx, args, stdout, stderr)
}

// An example's command line ends where the shell takes over.
var exampleLine = regexp.MustCompile(`\bweald ([^\n|>&#)]*)`)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	for cmd := range commandsOf(weald(checkout).rootCommand(io.Discard, io.Discard)) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		for _, example := range exampleLine.FindAllStringSubmatch(cmd.Example, -1) {
			root := weald(checkout).rootCommand(io.Discard, io.Discard)
			root.InitDefaultHelpCmd()
			found, rest, err := root.Find(strings.Fields(example[1]))
			if err == nil {
				err = found.ParseFlags(rest)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", example[0], err)
			}
		}
	}
}

func TestExitStatuses(t *testing.T) {
	manual := textOf(t, "../docs/install.md")
	t.Chdir(t.TempDir())
	putText(t, "half.toml", "scenario = 'woodland'\nset.steps = 0\ngrid.plants = [10, -1]")
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, c := range []struct {
		ctx  context.Context
		line string
		want int
	}{
		{t.Context(), "--help", 0},
		{t.Context(), "run --set plants=100 --steps 1", 0},
		{t.Context(), "run missing.toml", 1},
		{t.Context(), "run --set plants=-1", 1},
		{t.Context(), "rum", 2},
		{t.Context(), "run --no-such-flag", 2},
		{t.Context(), "run --steps many", 2},
		{t.Context(), "describe", 2},
		{t.Context(), "completion bash zsh", 2},
		{t.Context(), "sweep half.toml --merge --dry-run", 2},
		{t.Context(), "sweep half.toml", 3},
		{interrupted, "sweep half.toml", 130},
		{interrupted, "run --set plants=100", 130},
	} {
		if got := execute(c.ctx, strings.Fields(c.line), io.Discard, io.Discard); got != c.want {
			t.Errorf("weald %s: status %d, want %d", c.line, got, c.want)
		}
		if !strings.Contains(manual, fmt.Sprintf("\n| %d |", c.want)) {
			t.Errorf("the manual lacks status %d", c.want)
		}
	}
}

func TestVersion(t *testing.T) {
	if got := wealdRuns(t, "--version"); !strings.HasPrefix(got, "weald version ") || !strings.Contains(got, runtime.GOARCH) {
		t.Errorf("got %q", got)
	}
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "fir.toml", "")
	putText(t, "fir.csv", "")
	for line, want := range map[string][]string{
		"run fi":                   {"five-trees", "fir.toml"},
		"init mine --from woodlan": {"woodland"},
		"run --backend=":           {"auto", "cpu", "gpu"},
		"bench --backend=":         {"all", "cpu", "gpu"},
		"bench cl":                 {"clumped"},
		"describe --dbh-unit=":     {"cm", "in"},
		"describe --decimal=":      {"point", "comma"},
		"compete --index hegyi,":   {"hegyi,bal"},
		"run --resume=":            {fmt.Sprint(":", cobra.ShellCompDirectiveFilterDirs)},
	} {
		got := strings.Split(wealdRuns(t, cobra.ShellCompNoDescRequestCmd+" "+line), "\n")
		if slices.Contains(got, "fir.csv") || slices.ContainsFunc(want, func(offer string) bool { return !slices.Contains(got, offer) }) {
			t.Errorf("%s: offered %q, want %q", line, got, want)
		}
	}
	for shell := range completionExamples {
		if script := wealdRuns(t, "completion "+shell); !strings.Contains(script, cobra.ShellCompRequestCmd) {
			t.Errorf("%s: the script does not ask weald:\n%s", shell, script)
		}
	}
}
