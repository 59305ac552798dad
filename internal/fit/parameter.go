package fit

import "math"

// parameter is a value to be fitted. The search works on a scale without ends: the logit of the value's place between
// its bounds, which is about its logarithm if the lower one is 0 and the upper is far off.
type parameter struct {
	// key is the value's in a scenario: a trait, or one that begins with "competition.".
	key       string
	low, high float64
	// usual is what the pooled value is taken to be where the data say little, and doubt is the standard deviation of that, on the scale.
	usual, doubt float64
	// spread is the standard deviation between species that is expected, on the scale. With 0, all share one value.
	spread float64
	// blur is the standard deviation, on the scale, of the error that no number of stems removes. A census does not
	// tell the light of past years, or its changes from year to year, and in simulated ones the estimates are about this far off.
	blur float64
	// bySize says that the numbers above are parts of a species' size, so that shrubs and trees can learn from each other.
	bySize bool
}

func (p parameter) onScale(value float64) float64 {
	const hair = 1e-9
	place := min(max((value-p.low)/(p.high-p.low), hair), 1-hair)
	return math.Log(place / (1 - place))
}

func (p parameter) offScale(scaled float64) float64 {
	return p.low + (p.high-p.low)/(1+math.Exp(-scaled))
}

// surprise is the loss that a pooled value has for lying off the usual one.
func (p parameter) surprise(scaled float64) float64 {
	away := (scaled - p.onScale(p.usual)) / p.doubt
	return away * away / 2
}

// family is a distribution of observations. It returns minus the logarithm of the likelihood
// of one, up to a constant, its derivative in the prediction, and the expected square of that.
type family func(d datum, predicted float64) (loss, score, precision float64)

func normal(d datum, predicted float64) (loss, score, precision float64) {
	excess := predicted - d.observed
	return excess * excess / (2 * d.variance), excess / d.variance, 1 / d.variance
}

// squaredNormal is for the square of a normal error, whose variance is predicted.
func squaredNormal(d datum, predicted float64) (loss, score, precision float64) {
	precision = 1 / (2 * predicted * predicted)
	return (d.observed/predicted + math.Log(predicted)) / 2, (predicted - d.observed) * precision, precision
}

// bernoulli is for an observation of 1 or 0, with the predicted chance of 1. It counts for less by the datum's variance.
func bernoulli(d datum, predicted float64) (loss, score, precision float64) {
	const least = 1e-5 // which rounding to 32 bits still tells from 0
	chance := least + (1-2*least)*predicted
	precision = 1 / (chance * (1 - chance) * d.variance)
	return -math.Log(math.Abs(1-d.observed-chance)) / d.variance, (chance - d.observed) * precision, precision
}

// poisson is for a count, whose variance is the datum's times its mean.
func poisson(d datum, predicted float64) (loss, score, precision float64) {
	predicted = max(predicted, 1e-12)
	return (predicted - d.observed*math.Log(predicted)) / d.variance, (1 - d.observed/predicted) / d.variance, 1 / (predicted * d.variance)
}

// density is for an observation whose probability density is predicted. The square of its score stands in for the expected one.
func density(_ datum, predicted float64) (loss, score, precision float64) {
	predicted = max(predicted, 1e-30)
	return -math.Log(predicted), -1 / predicted, 1 / (predicted * predicted)
}
