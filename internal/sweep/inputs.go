package sweep

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/run"
	"github.com/weald-sim/weald/models"
)

// fingerprint covers all that decides a run's course, but for its seed and how far it goes.
// It is a hash of the program, and one of the scenario and the contents of its files.
type fingerprint string

// course is what the runs have in common that differ only in their last step.
func (r *Run) course() string { return fmt.Sprintf("%s-%d", r.fingerprint, r.Seed) }

// name is what a run's files are kept under. The rest of the sweep has no part in it, so that can change.
func (r *Run) name() string { return fmt.Sprintf("%s-%d", r.course(), r.steps) }

// inputs is what every run starts from.
type inputs struct {
	scenario string
	stems    *files.StemMap
	// origin, if not nil, is the checkpoint that runs branch from.
	origin  *run.Origin
	loader  files.ScenarioLoader
	program string
	// shared stands for the files that all runs start from.
	shared string
	notes  []string
}

func readInputs(ctx context.Context, catalogue files.Catalogue, file *files.Sweep) (*inputs, error) {
	program, err := programName()
	if err != nil {
		return nil, err
	}
	in := &inputs{scenario: file.Scenario, program: program, loader: files.ScenarioLoader{Models: catalogue}}
	if _, err := os.Stat(file.Scenario + ".toml"); err == nil && slices.Contains(catalogue.Names(), file.Scenario) {
		in.notes = append(in.notes, fmt.Sprintf("this is the built-in %s; to use the file, name it in full: %[1]s.toml", file.Scenario))
	}
	if file.From != "" {
		if in.origin, err = run.OpenOrigin(ctx, nil, catalogue, file.From); err != nil {
			return nil, err
		}
		in.shared = in.origin.Checksum
	}
	if file.StemMap == "" {
		return in, nil
	}
	contents, err := hashOfFile(file.StemMap)
	if err != nil {
		return nil, err
	}
	if in.stems, err = files.LoadStemMap(file.StemMap, file.StemOptions); err == nil {
		err = in.stems.NeedSizes()
	}
	if err != nil {
		return nil, fmt.Errorf("%w\nIn a sweep, a flag such as --dbh-unit is a key under [stem_map]: dbh_unit = 'cm'", err)
	}
	in.shared += fmt.Sprintf("\n%s %#v", contents, file.StemOptions)
	in.notes = append(in.notes, in.stems.Notes...)
	return in, nil
}

// programName is a hash of the version, unless that may stand for more than one program, as it does for
// one from another module. Then it is a hash of the program itself.
var programName = sync.OnceValues(func() (name string, err error) {
	if name = run.Version(); !strings.HasPrefix(name, "v") || strings.HasSuffix(name, "+dirty") || strings.Contains(name, " ") {
		path, unknown := os.Executable()
		name, err = hashOfFile(path)
		err = cmp.Or(unknown, err)
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(name))), err
})

func hashOfFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it is only read
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// start is all that is needed to open one run's model.
type start struct {
	scenario    *files.Scenario
	stand       *files.MappedStand
	origin      *run.Origin
	fingerprint fingerprint
	doubts      []string
}

var seedLine = regexp.MustCompile(`(?m)^seed = \d+$`)

func (in *inputs) scenarioWith(settings []string) (*files.Scenario, error) {
	if in.origin != nil {
		return in.origin.Future(&in.loader, in.scenario, settings...)
	}
	return in.loader.Load(in.scenario, settings...)
}

// firstStep is the step at which every run begins.
func (in *inputs) firstStep() int {
	if in.origin != nil {
		return in.origin.Step
	}
	return 0
}

func (in *inputs) load(settings []string, seed uint64) (*start, error) {
	scenario, err := in.scenarioWith(append(slices.Clip(settings), fmt.Sprint("seed=", seed)))
	if err != nil {
		return nil, err
	}
	s := &start{scenario: scenario, origin: in.origin, doubts: scenario.Doubts()}
	if in.stems != nil {
		if s.stand, err = scenario.Plant(in.stems); err != nil {
			return nil, err
		}
	}
	course := *scenario
	course.Steps, course.Output = 0, files.Output{}
	text, err := course.TOML()
	if err != nil {
		return nil, err
	}
	if at := seedLine.FindIndex(text); at != nil {
		text = slices.Delete(text, at[0], at[1])
	}
	for _, path := range scenario.Inputs() {
		contents, err := hashOfFile(path)
		if err != nil {
			return nil, err
		}
		// Where a file lies makes no difference, and machines may mount it in different places.
		text = append(bytes.ReplaceAll(text, []byte("'"+path+"'"), []byte(contents)), contents...)
	}
	s.fingerprint = fingerprint(fmt.Sprintf("%s-%.12x", in.program, sha256.Sum256(append(text, in.shared...))))
	return s, nil
}

func (s *start) open(ctx context.Context, hardware engine.Hardware) (models.Model, error) {
	if s.origin != nil {
		return s.origin.Open(ctx, s.scenario, hardware)
	}
	return s.stand.Open(ctx, s.scenario, hardware)
}
