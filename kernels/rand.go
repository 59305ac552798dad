package kernels

import (
	"math"

	"github.com/weald-sim/weald/kernels/fmath"
)

// Rand is a row's own stream of random numbers for one pass. What it draws
// depends on the world's seed, the step, the rule's name and the row's ID, and
// never on the order in which rows are run.
//
// The generator is Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw,
// 2011, "Parallel random numbers: as easy as 1, 2, 3").
type Rand struct {
	key, counter ID
	drawn        uint32
	// paired says that key and counter are random words already, which only need mixing.
	paired bool
}

// NewRand returns the stream that a key gives to the row with an ID.
func NewRand(key, id ID) Rand { return Rand{key: key, counter: id} }

// NewPairRand returns the stream of a pair, such as two neighbours, given well-mixed bits for each of the two.
// Its draws cost a sixth as much as those of [NewRand].
func NewPairRand(first, second ID) Rand { return Rand{key: first, counter: second, paired: true} }

// Uint32 returns 32 random bits.
func (r *Rand) Uint32() uint32 {
	if r.paired {
		bits := r.key.Low + r.drawn*0x9e3779b9 + r.counter.Low
		bits = (bits ^ bits>>16) * 0x7feb352d
		bits = (bits ^ bits>>15 + (r.key.High + r.drawn*0x632be5ab + r.counter.High)) * 0x846ca68b
		r.drawn++
		return bits ^ bits>>16
	}
	block := Hash(ID{Low: r.key.Low + r.drawn>>1, High: r.key.High}, r.counter)
	second := r.drawn&1 == 1
	r.drawn++
	if second {
		return block.High
	}
	return block.Low
}

// Float returns a number drawn evenly from [0, 1).
func (r *Rand) Float() float32 { return float32(float32(int32(r.Uint32()>>8)) * 0x1p-24) }

// Below returns a whole number drawn evenly from [0, n), for a positive n.
func (r *Rand) Below(n int32) int32 {
	// Two words keep the bias below n/2⁶⁴, where one would favour some of a billion steps by a quarter.
	high, low := r.Uint32(), r.Uint32()
	return int32(wide{low: low, high: high}.times(uint32(n)).high)
}

// Round rounds x up or down at random, so that the mean of the results is x.
func (r *Rand) Round(x float32) int32 {
	whole := fmath.Floor(x)
	if r.Float() < x-whole {
		whole++
	}
	return int32(whole)
}

// Normal returns a draw from the standard normal distribution.
func (r *Rand) Normal() float32 {
	radius := fmath.Sqrt(-2 * fmath.Log(1-r.Float()))
	return float32(radius * r.Direction().X)
}

// Direction returns an offset of one metre in a direction drawn evenly.
func (r *Rand) Direction() Offset {
	sin, cos := fmath.Sincos(float32(2 * math.Pi * r.Float()))
	return Offset{X: cos, Y: sin}
}

// Hash returns the Threefry block for a key and a counter. For each key it
// maps counters one to one.
func Hash(key, counter ID) ID {
	keys := [3]uint32{key.Low, key.High, key.Low ^ key.High ^ 0x1bd11bda}
	rotations := [8]uint32{13, 15, 26, 6, 17, 29, 16, 24}
	a, b := counter.Low+keys[0], counter.High+keys[1]
	for round := range uint32(20) {
		by := rotations[round%8]
		a += b
		b = (b<<by | b>>(32-by)) ^ a
		if round%4 == 3 {
			injection := round/4 + 1
			a += keys[injection%3]
			b += keys[(injection+1)%3] + injection
		}
	}
	return ID{Low: a, High: b}
}
