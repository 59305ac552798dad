package run

import "time"

// Span is a stretch of a run's time.
type Span struct {
	// Name says what was done: StartUp, Step, or a part of the output, such as "writing tables".
	Name     string
	Start    time.Time
	Duration time.Duration
	// InBackground says that the run went on meanwhile.
	InBackground bool
}

// The spans that are no part of the output.
const (
	StartUp = "start-up"
	Step    = "step"
)

// Watch is told of each span as it ends. Those in the background come from other goroutines. It may be nil.
type Watch func(Span)

func (w Watch) begin(name string) (end func()) { return w.beginSpan(Span{Name: name}) }

func (w Watch) beginInBackground(name string) (end func()) {
	return w.beginSpan(Span{Name: name, InBackground: true})
}

func (w Watch) beginSpan(span Span) (end func()) {
	span.Start = time.Now()
	return func() {
		if span.Duration = time.Since(span.Start); w != nil {
			w(span)
		}
	}
}
