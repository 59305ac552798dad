package sweep

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/weald-sim/weald/files"
)

// tally is a running mean and sum of squared deviations, by Welford's method.
type tally struct {
	n             int
	mean, squares float64
}

func (t *tally) add(x float64) {
	if math.IsNaN(x) {
		return
	}
	t.n++
	deviation := x - t.mean
	t.mean += deviation / float64(t.n)
	t.squares += float64(deviation * (x - t.mean))
}

// estimate is a mean with its 95% confidence interval. What too few values leave unknown is NaN.
type estimate struct {
	N               int
	Mean, Low, High float64
}

// studentsT holds the 97.5th percentile for each number of values, since it is dear to work out.
type studentsT map[int]float64

func (quantiles studentsT) estimate(t tally) estimate {
	switch nan := math.NaN(); t.n {
	case 0:
		return estimate{0, nan, nan, nan}
	case 1:
		return estimate{1, t.mean, nan, nan}
	}
	n := float64(t.n)
	if quantiles[t.n] == 0 {
		quantiles[t.n] = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	}
	margin := float64(quantiles[t.n] * math.Sqrt(t.squares/(n-1)/n))
	return estimate{t.n, t.mean, t.mean - margin, t.mean + margin}
}

func (e estimate) appendCells(line []byte) []byte {
	line = strconv.AppendInt(append(line, ','), int64(e.N), 10)
	for _, x := range []float64{e.Mean, e.Low, e.High} {
		line = files.AppendMeasure(append(line, ','), x)
	}
	return line
}

// outcome is what is known of one measure at one step: its value, and that less the control's in the same replicate.
type outcome struct{ Value, Difference estimate }

// values returns a run's measures, one step after another.
func (m *merger) values(r *Run) (values []float64, err error) {
	done, err := m.load(r)
	if err != nil {
		return nil, err
	}
	m.eachStep(done, func(_ []byte, cells [][]byte) {
		for _, cell := range cells {
			value := math.NaN()
			if len(cell) > 0 {
				value, _ = strconv.ParseFloat(string(cell), 64) // we wrote it
			}
			values = append(values, value)
		}
	})
	return values, nil
}

// outcomes returns a treatment's for each measure, one step after another, and the last step that all its runs reached.
func (m *merger) outcomes(t *Treatment, quantiles studentsT) (outcomes []outcome, end int, err error) {
	end = math.MaxInt
	var tallies []struct{ value, difference tally }
	for _, r := range m.doneRuns(t) {
		values, err := m.values(r)
		var control []float64
		if err == nil && isCompared(t) && m.progress[t.Control.Runs[r.Replicate-1]] == Done {
			control, err = m.values(t.Control.Runs[r.Replicate-1])
		}
		if err != nil {
			return nil, 0, err
		}
		end = min(end, len(values)/len(m.measures)-1)
		tallies = append(tallies, make([]struct{ value, difference tally }, max(0, len(values)-len(tallies)))...)
		for i, value := range values {
			if tallies[i].value.add(value); i < len(control) {
				tallies[i].difference.add(value - control[i])
			}
		}
	}
	outcomes = make([]outcome, len(tallies))
	for i, tallied := range tallies {
		outcomes[i] = outcome{quantiles.estimate(tallied.value), quantiles.estimate(tallied.difference)}
	}
	return outcomes, end, nil
}

func (m *merger) writeMeans(w io.Writer) error {
	line := append(m.treatmentHeader(), ",step,measure,n,mean,low,high"...)
	if len(m.Control) > 0 {
		line = append(line, ",pairs,difference,difference_low,difference_high"...)
	}
	fmt.Fprintf(w, "%s\n", line)
	var names [][]byte
	for _, measure := range m.measures {
		names = append(names, files.AppendText([]byte(","), measure.Heading()))
	}
	quantiles := studentsT{}
	for _, t := range m.Treatments {
		outcomes, end, err := m.outcomes(t, quantiles)
		if err != nil {
			return err
		}
		start := append(treatmentCells(t), ',')
		for i, o := range outcomes {
			line = strconv.AppendInt(append(line[:0], start...), int64(t.firstStep+i/len(names)), 10)
			if line = o.Value.appendCells(append(line, names[i%len(names)]...)); t.Control != nil {
				line = o.Difference.appendCells(line)
			}
			line = append(line, '\n')
			_, _ = w.Write(line)
		}
		m.note(t, outcomes, end)
	}
	return nil
}
