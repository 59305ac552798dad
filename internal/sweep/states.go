package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

const stateEnding = ".state"

// states are the checkpoints in a store, whose notes are the summaries so far. Each is named after the run that saved it.
// One that is lost costs only time.
type states struct {
	store Store
	// lastSteps has, for each course, the last steps of the runs that had a state when the folder was listed, highest first.
	lastSteps map[string][]int
}

func (s Store) states() (states, error) {
	names, err := s.list()
	found := states{s, map[string][]int{}}
	for _, name := range names {
		if name, isState := strings.CutSuffix(name, stateEnding); isState && strings.Contains(name, "-") {
			dash := strings.LastIndex(name, "-")
			steps, _ := strconv.Atoi(name[dash+1:])
			found.lastSteps[name[:dash]] = append(found.lastSteps[name[:dash]], steps)
		}
	}
	for _, steps := range found.lastSteps {
		slices.SortFunc(steps, func(a, b int) int { return b - a })
	}
	return found, err
}

func (s states) file(r *Run, lastStep int) string {
	return s.store.kept(fmt.Sprintf("%s-%d%s", r.course(), lastStep, stateEnding))
}

// CountStates returns how many of the runs have a checkpoint that they may go on from.
func (s Store) CountStates(runs []*Run) (count int) {
	found, _ := s.states() // the runs themselves will meet the error
	for _, r := range runs {
		if slices.ContainsFunc(found.lastSteps[r.course()], func(steps int) bool { return steps <= r.steps }) {
			count++
		}
	}
	return count
}

// underWay is a run with its model.
type underWay struct {
	model   models.Model
	summary []byte
	// file is where its state goes, and outdated is that of a shorter run from which it went on, if any.
	file, outdated string
	// saved is the step at which it was last saved or began, and savedAt the time.
	saved   int
	savedAt time.Time
}

// resume goes on from the run's own state, or else from that of the longest run of the same course that has not passed its end.
// Without one it starts from the beginning.
func (s states) resume(ctx context.Context, r *Run, from *start, hardware engine.Hardware) (*underWay, error) {
	u := &underWay{file: s.file(r, r.steps)}
	for _, lastStep := range append([]int{r.steps}, s.lastSteps[r.course()]...) {
		if err := u.load(ctx, s.file(r, lastStep), from.scenario, hardware); err != nil {
			return nil, err
		}
		if u.model != nil {
			if lastStep < r.steps {
				u.outdated = s.file(r, lastStep)
			}
			break
		}
	}
	if u.model == nil {
		model, err := from.open(ctx, hardware)
		if err != nil {
			return nil, err
		}
		u.model, u.summary = model, files.AppendSummary(nil, model)
	}
	u.saved, u.savedAt = u.step(), time.Now()
	return u, nil
}

// load leaves the run without a model if the state is missing, damaged or too late.
func (u *underWay) load(ctx context.Context, path string, scenario *files.Scenario, hardware engine.Hardware) error {
	file, missing := os.Open(path)
	if missing != nil {
		return ctx.Err()
	}
	defer file.Close() //nolint:errcheck // it is only read
	size, _ := file.Seek(0, io.SeekEnd)
	checkpoint, damaged := engine.ReadCheckpoint(ctx, file, size)
	if damaged != nil || checkpoint.Steps > scenario.Steps {
		return ctx.Err()
	}
	model, err := scenario.Settings.Load(ctx, checkpoint, hardware)
	u.model, u.summary = model, slices.Clone(checkpoint.Note)
	return err
}

func (u *underWay) step() int { return u.model.Engine().Steps() }

func (u *underWay) save() error {
	if u.step() == u.saved {
		return nil
	}
	return u.write(math.MaxInt64)
}

// saveEnd keeps the last state, from which a longer run can go on, if it fits in so many bytes. If not, no state of the run stays.
func (u *underWay) saveEnd(room int64) error {
	err := u.write(room)
	if err != nil {
		_ = os.Remove(u.file) // there may be none
	}
	return err
}

func (u *underWay) write(room int64) error {
	ctx := context.Background() // an interrupted run is saved too
	err := files.WriteAtomically(u.file, func(w io.Writer) error { return u.model.Engine().Save(ctx, &limitedWriter{w, room}, u.summary) })
	if err != nil {
		return err
	}
	if u.outdated != "" {
		_ = os.Remove(u.outdated) // another task may have done so
	}
	u.outdated, u.saved, u.savedAt = "", u.step(), time.Now()
	return nil
}

type limitedWriter struct {
	to   io.Writer
	room int64
}

func (l *limitedWriter) Write(data []byte) (int, error) {
	if l.room -= int64(len(data)); l.room < 0 {
		return 0, errors.New("it is too large to keep")
	}
	return l.to.Write(data)
}
