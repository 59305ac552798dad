package engine_test

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

func TestManyRowsComeBackAsTheyWereAdded(t *testing.T) {
	config := savedConfig
	config.Threads = 3
	s, want := emptyState(t, config), make([]savedRow, 150_001)
	for i := range want {
		want[i] = savedRow{s.world.At(5e5+float64(i%31), 1), float32(i), [2]int32{int32(-i), 0}, i%3 == 0}
	}
	want[70_000].Size, want[140_000].Size = float32(math.Inf(1)), float32(math.NaN())
	if err := s.rows.Add(want...); err == nil || !strings.Contains(err.Error(), " 70000: Size") || s.rows.Len() != 0 {
		t.Fatalf("it has %d rows after %v", s.rows.Len(), err)
	}
	want[70_000].Size, want[140_000].Size = 1, 2
	must(0, s.rows.Add(want...))
	key, keyed := kernels.NewID(9), savedRow{Row: s.world.At(5e5, 1), Size: 4}
	must(0, s.rows.AddKeyed(key, 20_000, keyed))
	for i := range uint64(20_000) {
		keyed.ID = kernels.Hash(key, kernels.NewID(i))
		want = append(want, keyed)
	}
	slices.SortFunc(want, func(a, b savedRow) int { return cmp.Compare(a.ID.Uint64(), b.ID.Uint64()) })

	sizes := engine.Collect(must(s.rows.View()), func(row *savedRow, size *float32) { *size = row.Size })
	if !slices.Equal(must(s.rows.Rows()), want) || !slices.EqualFunc(sizes, want, func(size float32, row savedRow) bool { return size == row.Size }) {
		t.Error("the rows differ")
	}
}

func TestAStateIsSavedAsItWasCopied(t *testing.T) {
	s, want := savedBytes(t, 70_000)
	state := must(s.world.State())
	must(0, s.rows.Clear())
	must(0, s.field.Set([]float32{1, 1}))
	must(0, s.world.Step(t.Context()))
	s.world.Close()
	var got bytes.Buffer
	if err := state.Save(t.Context(), &got, []byte("note")); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("it differs from the world's own checkpoint; %v", err)
	}
}
