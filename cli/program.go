package cli

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// program is a command line for some models.
type program struct {
	name, summary string
	models        files.Catalogue
	// others makes the commands that need no model. Only weald itself has any.
	others []func() *cobra.Command
}

func programFor(path string, definitions []models.Definition) program {
	name := strings.TrimSuffix(filepath.Base(path), ".exe")
	return program{name: name, summary: definitions[0].Summary, models: definitions}
}

func (p program) isWeald() bool { return p.others != nil }

// ifWeald is for the parts of a help text that suit only Weald's own models.
func (p program) ifWeald(text string) string {
	if !p.isWeald() {
		return ""
	}
	return text
}

func (p program) scenarioList() string { return strings.Join(p.models.Names(), ", ") }

// hasKey reports whether any of the models has a setting.
func (p program) hasKey(key string) bool {
	for _, model := range p.models {
		if (&files.Scenario{Settings: model.Scenarios[0].Settings()}).Value(key) != nil {
			return true
		}
	}
	return false
}

var wealdCommandLine = regexp.MustCompile(`\bweald (run|init|view|sweep|render|profile|devices|fit|compare|help|completion)\b`)

// ownWords has a text's advice name this program, where it says weald.
func (p program) ownWords(text string) string {
	return wealdCommandLine.ReplaceAllStringFunc(text, func(line string) string { return p.name + strings.TrimPrefix(line, "weald") })
}

func (p program) rewordHelp(root *cobra.Command) {
	for cmd := range commandsOf(root) {
		cmd.Long, cmd.Example = p.ownWords(cmd.Long), p.ownWords(cmd.Example)
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = p.ownWords(flag.Usage) })
	}
}
