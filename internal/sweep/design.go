package sweep

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/kernels/fmath"
)

// design lists the treatments: the controls, and then the others. Those with equal values are one.
func (s *Sweep) design(base *files.Scenario) error {
	points, err := s.points(base)
	if err != nil {
		return err
	}
	var unvaried []string // the scenario's values of the keys that only the control changes
	for _, key := range s.Keys[len(points[0]):] {
		unvaried = append(unvaried, files.SettingText(base.Value(key)))
	}
	known := map[string]*Treatment{}
	add := func(values []string, settings []string) *Treatment {
		name := fmt.Sprintf("%q", values)
		if known[name] == nil {
			known[name] = &Treatment{Number: len(known) + 1, Values: values, settings: settings}
			s.Treatments = append(s.Treatments, known[name])
		}
		return known[name]
	}
	controls := make([]*Treatment, len(points))
	if len(s.Control) > 0 {
		for i, point := range points {
			values := s.controlValues(slices.Concat(point, unvaried))
			controls[i] = add(values, s.settingsOf(values))
			controls[i].Control = controls[i]
		}
	}
	for i, point := range points {
		add(slices.Concat(point, unvaried), s.settingsOf(point)).Control = controls[i]
	}
	return checkSize(float64(len(s.Treatments)) * float64(s.Replicates))
}

func isCompared(t *Treatment) bool { return t.Control != nil && t.Control != t }

func checkSize(runs float64) error {
	if runs > files.MostRuns {
		return fmt.Errorf("the sweep has %.6g runs or more, but may have at most %d", runs, files.MostRuns)
	}
	return nil
}

// points crosses the grid's factors and the hypercube's samples. The last of them changes fastest.
func (s *Sweep) points(base *files.Scenario) ([][]string, error) {
	runs := float64(s.Replicates) * float64(max(1, s.Hypercube.Samples))
	for _, factor := range s.Grid {
		runs *= float64(len(factor.Values))
	}
	if err := checkSize(runs); err != nil {
		return nil, err
	}
	points := [][]string{nil}
	cross := func(levels [][]string) {
		var crossed [][]string
		for _, point := range points {
			for _, level := range levels {
				crossed = append(crossed, slices.Concat(point, level))
			}
		}
		points = crossed
	}
	for _, factor := range s.Grid {
		cross(slices.Collect(slices.Chunk(factor.Values, 1)))
	}
	if cube := s.Hypercube; cube.Samples > 0 {
		samples := make([][]string, cube.Samples)
		for _, span := range cube.Ranges {
			whole := s.takesWholeNumbers(base, span)
			if whole && (span.Low != math.Trunc(span.Low) || span.High != math.Trunc(span.High)) {
				return nil, fmt.Errorf("%s takes whole numbers, so its range must begin and end with one", span.Key)
			}
			for i, value := range sample(span, whole, cube.Samples, cube.Seed) {
				samples[i] = append(samples[i], files.SettingText(value))
			}
		}
		cross(samples)
	}
	return points, nil
}

func (s *Sweep) takesWholeNumbers(base *files.Scenario, span files.Range) bool {
	value := base.Value(span.Key)
	if value == nil { // a scenario leaves out some keys until they are given
		end := math.Ceil(cmp.Or(span.High, span.Low))
		if given, err := s.inputs.scenarioWith(append(s.fixedSettings(), span.Key+"="+files.SettingText(end))); err == nil {
			value = given.Value(span.Key)
		}
	}
	_, whole := value.(int64)
	return whole
}

func (s *Sweep) controlValues(values []string) []string {
	for _, setting := range s.Control {
		values[slices.IndexFunc(s.Keys, func(key string) bool { return files.SameKey(key, setting.Key) })] = setting.Value
	}
	return values
}

// settingsOf returns the settings that give the first keys their values.
func (s *Sweep) settingsOf(values []string) []string {
	settings := s.fixedSettings()
	for i, value := range values {
		settings = append(settings, s.Keys[i]+"="+value)
	}
	return settings
}

// sample returns one key's column of a Latin hypercube: a value from each of n equal strata, in random order.
// It depends on no other key, and has the same bits on every machine.
func sample(span files.Range, whole bool, n int, seed uint64) []float64 {
	// ChaCha8's stream has a specification, but what rand.Rand makes of it may change with Go's version.
	random := rand.NewChaCha8(sha256.Sum256([]byte(strconv.FormatUint(seed, 10) + " " + span.Key)))
	low, high := span.Low, span.High
	if whole {
		high++
	}
	values := make([]float64, n)
	for i := range values {
		along := (float64(i) + float64(float64(random.Uint64()>>11)*0x1p-53)) / float64(n)
		value := low + float64(along*(high-low))
		if span.Log {
			value = low * float64(fmath.Pow(float32(high/low), float32(along)))
		}
		if value = max(low, min(value, span.High)); whole {
			value = math.Floor(value)
		}
		j := random.Uint64() % uint64(i+1)
		values[i], values[j] = values[j], value
	}
	return values
}
