package fit

import (
	"cmp"
	"context"
	"sync"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/woodland"
)

// stands are a woodland for each interval, which tell the light and crowding of the fitting's stems.
type stands struct {
	woods []*woodland.Woodland
	// members lists the stems of each woodland, and plants has what became of each stem there.
	members [][]int
	plants  []woodland.Plant

	mutex sync.Mutex
	// known has each stem's crowding under the constants that were last asked for.
	known map[woodland.Competition][]float32
	err   error
}

// raiseStands plants the stems that a function gives for each plot. Those beyond its members are only neighbours.
func (f *fitting) raiseStands(ctx context.Context, stemsOn func(plot) (stems []woodland.Stem, members []int)) (*stands, error) {
	s := &stands{plants: make([]woodland.Plant, len(f.stems)), known: map[woodland.Competition][]float32{}}
	for _, p := range f.plots {
		stems, members := stemsOn(p)
		w, err := f.start(ctx, f.config, p, stems)
		if err != nil {
			return nil, err
		}
		f.woods, s.woods, s.members = append(f.woods, w), append(s.woods, w), append(s.members, members)
	}
	return s, s.each(func(stem int, p *woodland.Plant) { s.plants[stem] = *p })
}

// each visits the plants, several at once.
func (s *stands) each(visit func(stem int, p *woodland.Plant)) error {
	for i, w := range s.woods {
		view, err := w.Plants.View()
		if err != nil {
			return err
		}
		engine.Collect(view, func(p *woodland.Plant, _ *struct{}) {
			if index, isMember := stemIndex(p, len(s.members[i])); isMember {
				visit(s.members[i][index], p)
			}
		})
	}
	return nil
}

// crowding returns each stem's under some constants. Any error is left in err.
func (s *stands) crowding(ctx context.Context, c woodland.Competition) []float32 {
	const mostKnown = 16
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.known[c] != nil {
		return s.known[c]
	}
	if len(s.known) == mostKnown {
		clear(s.known)
	}
	crowding := make([]float32, len(s.plants))
	for _, w := range s.woods {
		s.err = cmp.Or(s.err, w.Recrowd(ctx, c))
	}
	s.err = cmp.Or(s.err, s.each(func(stem int, p *woodland.Plant) { crowding[stem] = p.Crowding }))
	s.known[c] = crowding
	return crowding
}

func (f *fitting) closeStands() {
	for _, w := range f.woods {
		w.Close()
	}
}
