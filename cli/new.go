package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/internal/starter"
)

const newHelp = `Write a Go module with a small model of trees, to make your own. Its program has the commands run, view,
sweep and the others. To build it, you need Go.

The module uses this very Weald: by its version, if go install fetched that, and otherwise as a copy in ` + starter.CopyFolder + `.`

func newCommand(source fs.FS) *cobra.Command {
	m := starter.Module{Source: source}
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Start a model of your own, in the folder NAME",
		Long:    newHelp,
		Example: "  weald new mine && cd mine && go run . run\n  weald new mine --weald ~/src/weald --module github.com/me/mine",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&m.Path, "module", "", "the module's `path` (default: example/NAME)")
	cmd.Flags().StringVar(&m.Checkout, "weald", "", "build against the checkout of Weald in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if m.Folder, err = filepath.Abs(args[0]); err != nil {
			return err
		}
		if m.Checkout != "" {
			if m.Checkout, err = filepath.Abs(m.Checkout); err != nil {
				return err
			}
			m.Source = os.DirFS(m.Checkout)
		}
		if build, ok := debug.ReadBuildInfo(); ok {
			m.Release = build.Main
		}
		_, noGlslang := exec.LookPath("glslangValidator")
		m.Path, m.CPUOnly = cmp.Or(m.Path, "example/"+m.Name()), noGlslang != nil
		if err := m.Write(); err != nil {
			return err
		}
		if m.CPUOnly {
			printNotes(cmd, "glslangValidator is not on the path, so the rules that you write will be for the CPU alone. For GPUs, install it, and take -cpu-only out of model/rules.go")
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, whose README.md says what is where. In that folder, try: go run . run\n", args[0])
		return nil
	}
	return cmd
}
