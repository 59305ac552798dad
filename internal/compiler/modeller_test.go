package compiler

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The module's own tests try loops, results and distributions on every device.
func TestAModellersRules(t *testing.T) {
	if _, err := exec.LookPath("glslangValidator"); err != nil {
		t.Setenv("VK_ICD_FILENAMES", "none")
	}
	p := newProgram(t, "modeller")
	must(t, Write(p.dir, Options{CPUOnly: os.Getenv("VK_ICD_FILENAMES") == "none"}))
	goTool(t, p.dir, "test", "-timeout", "5m")
}

const degreeDays = `package model

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

type Tree struct {
	kernels.Row
	Mean, Warmth float32
}

//weald:each
func warm(t *Tree, base float32) {
	for day := range 365 {
		t.Warmth += max(t.Mean-10*fmath.Cos(float32(day)/58)-base*base, 0)
	}
}

//weald:near
//weald:reach 5
func shelter(self *Tree, other Tree, d kernels.Offset) {
	self.Warmth += fmath.Exp(other.Mean) * fmath.Sqrt(self.Mean) / d.Squared()
}
`

func TestALoopOverAYearGivesLittleCode(t *testing.T) {
	dir := usersModule(t, degreeDays)
	_, noShaders := exec.LookPath("glslangValidator")
	must(t, Write(dir, Options{CPUOnly: noShaders != nil}))
	names, err := filepath.Glob(filepath.Join(dir, subpackage, "*"))
	must(t, err)
	size := 0
	for _, name := range names {
		content, err := os.ReadFile(name)
		must(t, err)
		size += len(content)
	}
	if size == 0 || size > 200_000 {
		t.Errorf("the generated files have %d bytes", size)
	}
}

func TestExplainShowsWhereWorkIsDone(t *testing.T) {
	dir := usersModule(t, degreeDays)
	for rule, pattern := range map[string]string{
		"warm":    `(?is)Rule model.warm \(each\).*Once for the pass.*mul.*For each row, at a cost of \d+.*loop.*t\.Warmth`,
		"shelter": `(?is)Once for each row.*sqrt.*For each pair, at a cost of \d+.*div.*Kernel shelterPrepare.*other\.Mean`,
	} {
		var text strings.Builder
		must(t, Explain(&text, dir, rule))
		if !regexp.MustCompile(pattern).MatchString(text.String()) {
			t.Errorf("%s does not match:\n%s", pattern, &text)
		}
	}
	fails(t, Explain(nil, dir, "chill"), "has no rule chill, only warm, shelter")
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}
