// Package gdaltest lets tests make files with GDAL's programs, and check ours with them.
package gdaltest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Run returns what one of GDAL's programs prints. Without GDAL it skips the test, or fails it if WEALD_REQUIRE_GDAL is set.
func Run(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	if _, err := exec.LookPath("gdalinfo"); err != nil && os.Getenv("WEALD_REQUIRE_GDAL") == "" {
		t.Skip("GDAL is not installed")
	}
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, arguments, err, &complaints)
	}
	return string(output)
}

// Follow types into a shell the command that a refusal gives between backticks.
func Follow(t *testing.T, refusal error) {
	t.Helper()
	if refusal == nil || strings.Count(refusal.Error(), "`") != 2 {
		t.Fatalf("got %v, want a refusal with a command", refusal)
	}
	Run(t, "sh", "-c", strings.Split(refusal.Error(), "`")[1])
}
