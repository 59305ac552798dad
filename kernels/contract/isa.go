package contract

// ISA is an instruction set that the CPU back end has code for.
type ISA int

// The instruction sets. Those of one architecture are listed slowest first.
const (
	Portable ISA = iota
	AVX2
	AVX512
	NEON
	ISAs
)

// String returns the name that WEALD_ISA takes.
func (isa ISA) String() string { return [...]string{"portable", "avx2", "avx512", "neon"}[isa] }

// Lanes returns how many rows or points the instruction set works on at once.
func (isa ISA) Lanes() int { return [...]int{1, 8, 16, 4}[isa] }

// Patch returns the width and height of the lattice points in one vector. Cells lie in a line, as they do in their field.
func (isa ISA) Patch(onCells bool) (width, height int) {
	if onCells {
		return isa.Lanes(), 1
	}
	return [...]int{1, 4, 4, 2}[isa], [...]int{1, 2, 4, 2}[isa]
}

// MostLanes is the width of the widest vector.
const MostLanes = 16
