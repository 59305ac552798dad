package engine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

// What one call leaves behind on a rank, such as margins, an order or blank columns, must not mislead the next.
func TestRandomProgramsGiveOneWorldOnAnyRanks(t *testing.T) {
	for seed := *firstScene; seed < *firstScene+*cpuScenes; seed++ {
		s := randomScene.Example(seed)
		s.reach = min(s.reach, min(s.Width, s.Height)/2)
		t.Run(fmt.Sprint("random ", seed), func(t *testing.T) {
			sameOnRanks(t, engine.Hardware{}, func(hardware engine.Hardware) (history []string) {
				p := newProgram(s.stage(t, hardware))
				defer p.Close()
				for range 40 {
					refusal := p.call()
					history = append(history, fmt.Sprint(refusal, must(p.Digest()), p.summary))
				}
				return history
			})
		})
	}
}

type program struct {
	*stage
	rng     *rand.Rand
	soil    ground
	lattice *engine.Lattice
	fields  []*engine.Field
	summary Summary
	saved   bytes.Buffer
}

func newProgram(st *stage) *program {
	p := &program{stage: st, rng: rand.New(rand.NewPCG(st.Seed, 4)), soil: st.ground(st.cells(true))}
	p.lattice = must(st.NewLattice(engine.LatticeConfig{Spacing: st.spacing, Pool: 2, Jitter: true}))
	p.fields = []*engine.Field{st.field(st.rasters()[0]), st.field(st.rasters()[1]), p.lattice.Left(), p.soil.soil.Layer(&p.soil.soil.Of.Tallest)}
	st.must(st.Save(st.t.Context(), &p.saved, nil))
	return p
}

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (p *program) call() error {
	ctx, table, field := p.t.Context(), oneOf(p.rng, p.first, p.second), oneOf(p.rng, p.fields...)
	var ids []kernels.ID
	for _, row := range must(table.Rows()) {
		if p.rng.IntN(10) == 0 {
			ids = append(ids, row.ID)
		}
	}
	sown := p.sow(p.World, len(ids)+1, p.rng.Uint64())
	switch p.rng.IntN(20) {
	case 0:
		return table.Add(sown...)
	case 1:
		return table.Remove(ids...)
	case 2:
		return table.Update(ids, func(i int, row *Plant) error { *row = sown[i]; return nil })
	case 3:
		return field.Set(quarters(field.Raster().Columns*field.Raster().Rows, p.rng.Uint64()))
	case 4:
		p.saved.Reset()
		return p.Save(ctx, &p.saved, nil)
	case 5:
		return p.Load(ctx, must(engine.ReadCheckpointTogether(ctx, p.Ranks(), bytes.NewReader(p.saved.Bytes()), int64(p.saved.Len()))))
	}
	return p.Step(ctx, p.pass(), p.pass())
}

func (p *program) pass() engine.Pass {
	a, b, reach := oneOf(p.rng, p.first, p.second), oneOf(p.rng, p.first, p.second), float32(p.reach)
	f, g := oneOf(p.rng, p.fields...), oneOf(p.rng, p.fields...)
	passes := []engine.Pass{
		DriftPass(a, 0), ProbePass(a, f, 1.01*reach), NearBothPass(a, b), NearGroundPass(a, b, f), LargestPass(a, b, reach), GossipPass(a, b),
		TowerPass(a, f, p.lattice), SharePass(a, &Dome{Exponent: 1}, p.lattice), RootPass(a, p.soil.soil, p.soil.shade),
		FeedPass(a, b), VisitPass(a, b, f), DrinkPass(a, f), ShedPass(a, p.soil.soil, p.soil.shade), WeighPass(f, &p.summary, g),
	}
	if a.Len()+b.Len() < 1000 {
		passes = append(passes, SplitPass(a, b))
	}
	return oneOf(p.rng, passes...)
}
