package viewer

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/models"
)

func TestALongHistoryIsThinnedEvenly(t *testing.T) {
	const last = 10_003
	var h, early history
	for step := range last + 1 {
		summary := []models.Measure{{Name: "mean", Value: math.NaN()}}
		for species := range 20 {
			summary = append(summary, models.Measure{Name: "plants", Species: fmt.Sprint(species), Value: float64(species * step)})
		}
		if h.add(step, summary); step == 2 {
			early = h
		}
	}
	if got, want := string(must(json.Marshal(early.chart("mean")))), `{"steps":[0,1,2],"lines":[{"species":"","values":[null,null,null]}]}`; got != want {
		t.Errorf("a copy became %s", got)
	}
	c := h.chart("plants")
	if len(c.Steps) < mostPoints/2 || len(c.Steps) > mostPoints || len(c.Lines) != mostLines {
		t.Fatalf("%d lines of %d points", len(c.Lines), len(c.Steps))
	}
	for i, step := range c.Steps {
		if top := c.Lines[mostLines-1]; step != min(i*c.Steps[1], last) || top.Species != "19" || top.Values[i] != number(19*step) {
			t.Fatalf("point %d is at step %d, where species %s has %v", i, step, top.Species, top.Values[i])
		}
	}
}

func TestAnInvaderHasItsLineOnceItHasCome(t *testing.T) {
	server := view(t, onCPU, "invasion", "plants=300", "events.1.year=1", "steps=1")
	hasLine := func() bool {
		return slices.ContainsFunc(answer[chart](server, "chart?measure=plants", nil).Lines, func(l line) bool { return l.Species == "cherry" })
	}
	before := hasLine()
	server.playOut()
	if after := hasLine(); before || !after {
		t.Errorf("it has a line before it comes: %v; and after: %v", before, after)
	}
}
