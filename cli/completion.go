package cli

import (
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weald-sim/weald/bench"
	"github.com/weald-sim/weald/models/stand"
)

// addCompletion adds the command completion, and works out from each command's help what the shell can offer:
// scenarios for SCENARIO, folders for `DIR`, and the words of a flag's `this|that`.
func (p program) addCompletion(root *cobra.Command) {
	for cmd := range commandsOf(root) {
		switch {
		case strings.Contains(cmd.Use, "SCENARIO"):
			cmd.ValidArgsFunction = p.completeScenario
		case strings.Contains(cmd.Use, "CASE"):
			for _, c := range bench.Cases() {
				cmd.ValidArgs = append(cmd.ValidArgs, c.Name)
			}
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if complete := p.completionOf(flag); complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // a command's own choice stands
			}
		})
	}

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = completionExamples["bash"]
	for _, shell := range completion.Commands() {
		shell.Example = completionExamples[shell.Name()]
	}
}

var completionExamples = map[string]string{
	"bash":       "  source <(weald completion bash)",
	"zsh":        "  source <(weald completion zsh)",
	"fish":       "  weald completion fish | source",
	"powershell": "  weald completion powershell | Out-String | Invoke-Expression",
}

// commandsOf yields a command and all those below it.
func commandsOf(cmd *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		for queue := []*cobra.Command{cmd}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Commands()...)
		}
	}
}

func (p program) completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	words := func(words ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	}
	switch value, _ := pflag.UnquoteUsage(flag); {
	case strings.Contains(value, "|"):
		return words(strings.Split(value, "|")...)
	case value == "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case value == "scenario":
		return p.completeScenario
	case value == "unit":
		return words("mm", "cm", "m", "in", "ft")
	case value == "mark":
		return words("point", "comma")
	case value == "indices":
		return completeIndices
	}
	return nil
}

// completeScenario offers the built-in scenarios and TOML files. Where none fits, the shell offers any path.
func (p program) completeScenario(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	names := p.models.Names()
	folder, _ := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".toml" {
			names = append(names, folder+entry.Name())
		}
	}
	for _, name := range names {
		if strings.HasPrefix(name, typed) {
			offers = append(offers, name)
		}
	}
	return offers, cobra.ShellCompDirectiveDefault
}

func completeIndices(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	for _, index := range stand.Indices {
		offers = append(offers, earlier+string(index))
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
