package sweep

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// Merge writes the tables and the report from the runs that are done, and returns the progress that they show.
// Several tasks may merge at once: each starts again if a run has ended meanwhile, so the last to write is up to date.
func (s *Sweep) Merge(ctx context.Context, store Store) (Progress, error) {
	if err := store.setEarlierTablesAside(); err != nil {
		return nil, err
	}
	var shown Progress
	for {
		progress, err := store.Progress(s.Runs())
		if err != nil || maps.Equal(progress, shown) {
			return shown, err
		}
		shown = progress
		m := &merger{Sweep: s, ctx: ctx, store: store, progress: progress, digests: map[*Run]string{}, findings: map[*Treatment]finding{}}
		if err := m.write(); err != nil {
			if ctx.Err() != nil {
				return nil, ErrInterrupted
			}
			return nil, err
		}
	}
}

// merger holds the results of no more than a run and its control at a time.
type merger struct {
	*Sweep
	ctx      context.Context
	store    Store
	progress Progress

	about models.About
	layout
	digests  map[*Run]string
	findings map[*Treatment]finding
	// panels are the treatments that the report draws, and sampled says that it leaves some out.
	panels  [][]*Treatment
	sampled bool
}

func (m *merger) write() error {
	if err := m.findMeasures(); err != nil {
		return err
	}
	m.choosePanels()
	for _, file := range []struct {
		name  string
		write func(io.Writer) error
	}{{ResultsFile, m.writeResults}, {RunsFile, m.writeRuns}, {MeansFile, m.writeMeans}, {ReportFile, m.writeReport}} {
		if err := files.WriteAtomically(filepath.Join(m.store.Folder, file.name), file.write); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) doneRuns(t *Treatment) []*Run {
	return slices.DeleteFunc(slices.Clone(t.Runs), func(r *Run) bool { return m.progress[r] != Done })
}

func (m *merger) findMeasures() error {
	for _, t := range m.Treatments {
		runs := m.doneRuns(t)
		if len(runs) == 0 {
			continue
		}
		first, err := m.store.load(runs[0])
		if err != nil {
			return err
		}
		m.about = first.About
		m.add(first.Measures)
	}
	return nil
}

func (m *merger) load(r *Run) (*result, error) {
	if err := m.ctx.Err(); err != nil {
		return nil, err
	}
	return m.store.load(r)
}

// treatmentHeader names the columns that every table begins with. A setting has a prefix, since plants is also a measure.
func (m *merger) treatmentHeader() []byte {
	line := []byte("treatment")
	if len(m.Control) > 0 {
		line = append(line, ",control"...)
	}
	for _, key := range m.Keys {
		line = files.AppendText(append(line, ','), "set."+key)
	}
	return line
}

func treatmentCells(t *Treatment) []byte {
	line := fmt.Append(nil, t.Number)
	if t.Control != nil {
		line = fmt.Append(line, ",", t.Control.Number)
	}
	for _, value := range t.Values {
		line = files.AppendText(append(line, ','), value)
	}
	return line
}

func runCells(r *Run) []byte {
	return fmt.Appendf(treatmentCells(r.Treatment), ",%d,%d", r.Replicate, r.Seed)
}

func (m *merger) writeResults(w io.Writer) error {
	m.writeHeader(w, append(m.treatmentHeader(), ",replicate,seed"...))
	for _, t := range m.Treatments {
		for _, r := range m.doneRuns(t) {
			done, err := m.load(r)
			if err != nil {
				return err
			}
			m.digests[r] = done.Digest
			m.writeSteps(w, runCells(r), done)
		}
	}
	return nil
}

func (m *merger) writeRuns(w io.Writer) error {
	fmt.Fprintf(w, "%s,replicate,seed,status,digest,error\n", m.treatmentHeader())
	for _, r := range m.Runs() {
		line := fmt.Appendf(runCells(r), ",%s,%s,", m.progress[r], m.digests[r])
		if m.progress[r] == Failed {
			line = files.AppendText(line, m.store.failure(r))
		}
		fmt.Fprintf(w, "%s\n", line)
	}
	return nil
}
