package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
)

const scenarioPreface = "# A scenario for weald run. A key that is left out takes its value from the built-in scenario\n" +
	"# with the model's name. A list, such as [[species]], replaces the built-in one.\n\n"

func (p program) initCommand() *cobra.Command {
	var from string
	var flags *scenarioFlags
	cmd := &cobra.Command{
		Use:   "init NAME",
		Short: "Write a commented scenario to edit, as NAME.toml",
		Long: "Write a commented scenario to edit, as NAME.toml. If NAME is a built-in scenario (" +
			p.scenarioList() + "), it is a copy of that.",
		Example: "  weald init mine --steps 50" + p.ifWeald("\n  weald init mine --from five-trees --set plants=2000"),
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.TrimSuffix(args[0], ".toml")
			if base := filepath.Base(name); !cmd.Flag("from").Changed && slices.Contains(p.models.Names(), base) {
				from = base
			}
			if err := flags.writeScenario(name+".toml", from); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.toml. Edit it, and then: %s run %[1]s.toml\n", name, p.name)
			return nil
		},
	}
	cmd.Flags().StringVar(&from, "from", p.models.Default(), "copy this `scenario`")
	flags = p.addScenarioFlags(cmd)
	return cmd
}

func (f *scenarioFlags) writeScenario(path, from string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists: choose another name, or remove it", path)
	}
	_, scenario, err := f.load([]string{from})
	if err != nil {
		return err
	}
	text, err := scenario.TOML()
	if err != nil {
		return err
	}
	return files.WriteAtomically(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s%s", f.ownWords(scenarioPreface), text)
		return err
	})
}
