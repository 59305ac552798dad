package kernels

import "github.com/weald-sim/weald/kernels/fmath"

// Gamma returns a draw from the gamma distribution with a shape and a scale of 1, whose mean
// and variance are the shape. Multiply it for another scale. It is NaN unless the shape is positive and finite.
//
// The method is Marsaglia and Tsang's.
func (r *Rand) Gamma(shape float32) float32 {
	if !(shape > 0 && shape < fmath.Inf()) {
		return fmath.Log(-1)
	}
	if shape >= 1 {
		return r.gammaFromOne(shape)
	}
	larger := r.gammaFromOne(shape + 1)
	return float32(larger * fmath.Pow(1-r.Float(), 1/shape))
}

func (r *Rand) gammaFromOne(shape float32) float32 {
	d := shape - 1./3
	spread := (1. / 3) / fmath.Sqrt(d)
	for {
		t := float32(spread * r.Normal())
		// The logarithm of the chance to accept is 3d times what ln(1+t) has beyond its first three terms.
		square := float32(t * t)
		beyond := fmath.Log(1+t) - t + float32(square*(0.5-float32(t*(1./3))))
		if fmath.Abs(t) < 0.125 { // that difference would lose its digits
			beyond = float32(square * square * (float32(t*(0.2-float32(t*(1./6-float32(t*(1./7)))))) - 0.25))
		}
		if fmath.Log(1-r.Float()) <= d*(3*beyond) {
			return float32(d * (1 + t) * (1 + t) * (1 + t))
		}
	}
}

// fewExpected is the mean up to which a count is found by adding up its chances.
// Above it, gamma draws first settle where most of the events lie.
const fewExpected = 24

// Poisson returns a draw from the Poisson distribution. It is -1 unless the mean is from 0 to 10⁹.
func (r *Rand) Poisson(mean float32) int32 {
	if !(mean >= 0 && mean <= 1e9) {
		return -1
	}
	var count, last int32
	var wait float32
	for ; mean > fewExpected; mean -= wait {
		last = int32(mean)
		count, wait = count+last, r.gammaFromOne(float32(last))
	}
	if mean < 0 { // the last event came too late, and so may some of those before it
		return count - 1 - r.Binomial(last-1, -mean/wait)
	}
	return count + r.invert(fmath.Exp(-mean), mean, 0)
}

// Binomial returns how many of some trials succeed, each with a chance. It is -1 for
// a negative number of trials, or a chance that is not from 0 to 1.
func (r *Rand) Binomial(trials int32, chance float32) int32 {
	if trials < 0 || !(chance >= 0 && chance <= 1) {
		return -1
	}
	// The result is count, plus sign times the successes of the trials that are left.
	count, sign := int32(0), int32(1)
	for {
		if chance > 0.5 {
			count, sign, chance = count+sign*trials, -sign, 1-chance
		}
		if float32(trials)*chance <= fewExpected {
			break
		}
		// A trial succeeds if its uniform number is below the chance. Find that of a rank near the mean.
		rank := int32(float32(trials) * chance)
		below := r.gammaFromOne(float32(rank))
		number := below / (below + r.gammaFromOne(float32(trials-rank+1)))
		if number <= chance {
			count, trials, chance = count+sign*rank, trials-rank, (chance-number)/(1-number)
		} else {
			count, sign, trials, chance = count+sign*(rank-1), -sign, rank-1, (number-chance)/number
		}
	}
	odds := chance / (1 - chance)
	none := fmath.Exp(float32(float32(trials) * logOfOneMinus(chance)))
	return count + sign*min(r.invert(none, float32(float32(trials)*odds), odds), trials)
}

// logOfOneMinus keeps the digits of a small x, which 1 - x rounds away.
func logOfOneMinus(x float32) float32 {
	rounded := 1 - (1 - x)
	if rounded == 0 {
		return -x
	}
	return float32(fmath.Log(1-x) * (x / rounded))
}

// invert draws a count, given the chance of none, where k+1 is (first - k·less) / (k+1) times as likely as k.
func (r *Rand) invert(chance, first, less float32) (count int32) {
	// Rounding may leave a sliver of chance over, which goes to the count where the tail has died away.
	for left := r.Float(); left >= chance && (chance > 0x1p-26 || float32(count) < first); count++ {
		left -= chance
		chance = float32(chance * ((first - float32(float32(count)*less)) / float32(count+1)))
	}
	return count
}
