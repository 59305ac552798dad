package compete

// Moments is what a stand's basal area and the spread of its sizes come from.
type Moments struct {
	Sizes, Squares Sum
	// Deviations sums the squared differences from a given mean.
	Deviations Sum
}

// SumSizes adds up the stems' sizes.
//
//weald:total
func SumSizes(s Stem, m *Moments, mean float32) {
	m.Sizes.add(s.Size)
	m.Squares.add(s.Size * s.Size)
	m.Deviations.add((s.Size - mean) * (s.Size - mean))
}
