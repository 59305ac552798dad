package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const asCommand = "WEALDGEN_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	m.Run()
}

func TestCheckReportsByItsExitStatus(t *testing.T) {
	for _, c := range []struct {
		args, says string
		status     int
	}{
		{"-check ../../examples/first", "", 0},
		{"-check -cpu-only ../../examples/first", "run go generate", 1},
		{"-check .", "has no rules", 1},
		{"-explain crowd ../../examples/first", "For each pair", 0},
		{"-explain thin ../../examples/first", "has no rule thin", 1},
		{"-check nowhere", "nowhere", 1},
		{"-quick", "usage: wealdgen", 2},
	} {
		command := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(c.args)...)
		command.Env = append(os.Environ(), asCommand+"=1")
		out, err := command.CombinedOutput()
		if command.ProcessState.ExitCode() != c.status || !strings.Contains(string(out), c.says) {
			t.Errorf("wealdgen %s: %v\n%s", c.args, err, out)
		}
	}
}
