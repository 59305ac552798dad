package compete

// Sum adds terms from 3e-8 to 1e7, each to within four parts in a million.
//
// A fixed-point sum spans too few powers of two for both a seedling far away
// and a giant a millimetre off, so small and large terms are kept apart.
type Sum struct {
	Small float32 `weald:"quantum=-43"`
	Large float32 `weald:"quantum=-20"`
}

func (s *Sum) add(term float32) {
	if term < 1 {
		s.Small += term
	} else {
		s.Large += term
	}
}

// Value returns the sum.
func (s Sum) Value() float32 { return s.Small + s.Large }
