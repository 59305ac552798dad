package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/weald-sim/weald/models"
)

// MostRuns is the most runs that a sweep may have.
const MostRuns = 100_000

// Sweep is a study of many runs, as its file describes it. Its paths are as written, and so from that file's folder.
type Sweep struct {
	// Scenario may be empty if From is not, which names the checkpoint that every run branches from.
	Scenario, From string
	Replicates     int
	// Set holds for every run. Control is what a treatment's control has in place of the treatment's own values.
	Set, Control []Setting
	Grid         []Factor
	Hypercube    Hypercube
	// StemMap is the file that every run starts from, if any.
	StemMap     string
	StemOptions StemOptions
}

// Setting is a key of a scenario and a value, as [LoadScenario] takes them.
type Setting struct{ Key, Value string }

func (s Setting) String() string { return s.Key + "=" + s.Value }

// Factor is a key of a scenario and the values that it takes.
type Factor struct {
	Key    string
	Values []string
}

// Hypercube describes a Latin hypercube sample. With no ranges, there is none.
type Hypercube struct {
	Samples int
	Seed    uint64
	Ranges  []Range
}

// Range is the span over which a key is sampled: evenly, or with Log, evenly in its logarithm.
type Range struct {
	Key       string
	Low, High float64
	Log       bool
}

type sweepDocument struct {
	Scenario   string         `toml:"scenario"`
	From       string         `toml:"from"`
	Replicates int            `toml:"replicates"`
	Set        map[string]any `toml:"set"`
	Grid       map[string]any `toml:"grid"`
	Hypercube  struct {
		Samples int            `toml:"samples"`
		Seed    uint64         `toml:"seed"`
		Uniform map[string]any `toml:"uniform"`
		Log     map[string]any `toml:"log"`
	} `toml:"hypercube"`
	Control map[string]any `toml:"control"`
	StemMap *stemMapKeys   `toml:"stem_map"`
}

// stemMapKeys are named after the flags that describe a stem map.
type stemMapKeys struct {
	File            string      `toml:"file"`
	X               string      `toml:"x"`
	Y               string      `toml:"y"`
	DBH             string      `toml:"dbh"`
	Species         string      `toml:"species"`
	Status          string      `toml:"status"`
	Age             string      `toml:"age"`
	Sheet           string      `toml:"sheet"`
	Bearing         string      `toml:"bearing"`
	Distance        string      `toml:"distance"`
	Height          string      `toml:"height"`
	StemID          string      `toml:"stem_id"`
	TreeID          string      `toml:"tree_id"`
	CrownRadius     string      `toml:"crown_radius"`
	CrownBase       string      `toml:"crown_base"`
	CrownLAD        string      `toml:"crown_lad"`
	CrownType       string      `toml:"crown_type"`
	CrownRadiusUnit string      `toml:"crown_radius_unit"`
	CrownBaseUnit   string      `toml:"crown_base_unit"`
	BearingUnit     string      `toml:"bearing_unit"`
	DistanceUnit    string      `toml:"distance_unit"`
	HeightUnit      string      `toml:"height_unit"`
	DBHUnit         string      `toml:"dbh_unit"`
	XYUnit          string      `toml:"xy_unit"`
	Where           []string    `toml:"where"`
	OneStand        bool        `toml:"one_stand"`
	Alive           []string    `toml:"alive"`
	Dead            []string    `toml:"dead"`
	Missing         []string    `toml:"missing"`
	Decimal         DecimalMark `toml:"decimal"`
}

func (k *stemMapKeys) options() StemOptions {
	return StemOptions{
		Want: StandRoles, Sheet: k.Sheet,
		Columns: map[Role]string{
			RoleX: k.X, RoleY: k.Y, RoleDBH: k.DBH, RoleSpecies: k.Species, RoleStatus: k.Status, RoleAge: k.Age,
			RoleBearing: k.Bearing, RoleDistance: k.Distance, RoleHeight: k.Height, RoleStem: k.StemID, RoleTree: k.TreeID,
			RoleCrownRadius: k.CrownRadius, RoleCrownBase: k.CrownBase, RoleCrownLAD: k.CrownLAD, RoleCrownType: k.CrownType,
		},
		Units: map[Role]string{
			RoleBearing: k.BearingUnit, RoleDistance: k.DistanceUnit, RoleHeight: k.HeightUnit,
			RoleCrownRadius: k.CrownRadiusUnit, RoleCrownBase: k.CrownBaseUnit,
		},
		DBHUnit: k.DBHUnit, XYUnit: k.XYUnit, Where: k.Where, OneStand: k.OneStand,
		Alive: k.Alive, Dead: k.Dead, Missing: k.Missing, Decimal: k.Decimal,
	}
}

// LoadSweep reads a sweep's TOML file. Whether its settings suit the scenario shows only when that is loaded with them.
func LoadSweep(path string) (*Sweep, error) {
	text, err := readScenario(path)
	if err != nil {
		return nil, err
	}
	source, document := &scenarioSource{name: path, text: text}, sweepDocument{Replicates: 1}
	document.Hypercube.Seed = 1
	if err := source.checkKeys(reflect.TypeOf(document)); err != nil {
		return nil, err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&document); err != nil {
		if errors.As(err, new(*toml.StrictMissingError)) {
			return nil, fmt.Errorf("%w\nA scenario's keys go under [set], [grid], [control], [hypercube.uniform] or [hypercube.log]", source.explain(reflect.TypeOf(document), err))
		}
		return nil, source.explain(reflect.TypeOf(document), err)
	}
	r := &sweepReader{source: source, owners: map[string]string{}}
	sweep := r.read(&document)
	if r.err != nil {
		return nil, r.err
	}
	return sweep, nil
}

// sweepReader keeps the first error that it meets.
type sweepReader struct {
	source *scenarioSource
	// owners has the table that gives each key its values.
	owners map[string]string
	err    error
}

func (r *sweepReader) refuse(key, format string, args ...any) {
	if r.err == nil {
		r.err = r.source.errorAt(r.source.lineOf(key), models.Refuse(key, format, args...))
	}
}

func (r *sweepReader) read(d *sweepDocument) *Sweep {
	s := &Sweep{Scenario: d.Scenario, From: d.From, Replicates: d.Replicates, Hypercube: Hypercube{Samples: d.Hypercube.Samples, Seed: d.Hypercube.Seed}}
	if s.Scenario == "" && s.From == "" {
		r.refuse("scenario", "is missing: a sweep begins with a line such as scenario = 'mine.toml', or the name of a built-in one")
	}
	if s.Replicates < 1 || s.Replicates > MostRuns {
		r.refuse("replicates", "is %d, but must be from 1 to %d", s.Replicates, MostRuns)
	}
	if d.StemMap != nil {
		if s.StemMap, s.StemOptions = d.StemMap.File, d.StemMap.options(); s.StemMap == "" {
			r.refuse("stem_map", "needs a file, as in file = 'trees.csv'")
		}
		if s.From != "" {
			r.refuse("stem_map", "cannot go with from, since the checkpoint has the plants")
		}
	}
	for _, e := range r.entries("set", d.Set) {
		s.Set = append(s.Set, Setting{e.key, SettingText(e.value)})
	}
	for _, e := range r.entries("grid", d.Grid) {
		s.Grid = append(s.Grid, r.factor(e))
	}
	for _, e := range r.entries("hypercube.uniform", d.Hypercube.Uniform) {
		s.Hypercube.Ranges = append(s.Hypercube.Ranges, r.span(e, false))
	}
	for _, e := range r.entries("hypercube.log", d.Hypercube.Log) {
		s.Hypercube.Ranges = append(s.Hypercube.Ranges, r.span(e, true))
	}
	switch samples := s.Hypercube.Samples; {
	case len(s.Hypercube.Ranges) > 0 && (samples < 1 || samples > MostRuns):
		r.refuse("hypercube.samples", "is %d, but must be from 1 to %d", samples, MostRuns)
	case len(s.Hypercube.Ranges) == 0 && samples != 0:
		r.refuse("hypercube", "has nothing to sample: give ranges under [hypercube.uniform] or [hypercube.log]")
	}
	clear(r.owners) // a control is meant to differ
	for _, e := range r.entries("control", d.Control) {
		s.Control = append(s.Control, Setting{e.key, SettingText(e.value)})
	}
	for _, key := range s.Varied() {
		if d.StemMap != nil && containsFold([]string{"plants", "start", "density"}, key) {
			r.refuse("stem_map", "gives the first plants, so %s cannot vary", key)
		}
	}
	return s
}

// Varied returns the keys in which treatments can differ: the grid's, the hypercube's and then the control's.
func (s *Sweep) Varied() (keys []string) {
	for _, factor := range s.Grid {
		keys = append(keys, factor.Key)
	}
	for _, span := range s.Hypercube.Ranges {
		keys = append(keys, span.Key)
	}
	for _, setting := range s.Control {
		if !slices.ContainsFunc(keys, func(key string) bool { return SameKey(key, setting.Key) }) {
			keys = append(keys, setting.Key)
		}
	}
	return keys
}

// entries returns a table's settings in the file's order, in which a later one may depend on an earlier.
func (r *sweepReader) entries(name string, table map[string]any) []sweepEntry {
	const mostEntries = 200
	entries := flatten(name, "", table)
	if len(entries) > mostEntries {
		r.refuse(name, "has %d keys, but may have at most %d: put the others in the scenario", len(entries), mostEntries)
		return nil
	}
	lines := map[string]int{}
	for _, e := range entries {
		lines[e.key] = r.source.lineOf(e.path())
	}
	slices.SortFunc(entries, func(a, b sweepEntry) int { return cmp.Or(lines[a.key]-lines[b.key], cmp.Compare(a.key, b.key)) })
	for _, e := range entries {
		switch key := foldSetting(e.key); {
		case key == "" || strings.Contains(key, "="):
			r.refuse(e.path(), "is no key of a scenario")
		case r.owners[key] != "":
			r.refuse(e.path(), "is also given under [%s]", r.owners[key])
		case key == "seed" && name != "set":
			r.refuse(e.path(), "cannot vary: replicates take the seeds from the scenario's on, the same in every treatment")
		default:
			r.owners[key] = name
		}
	}
	return entries
}

func (r *sweepReader) factor(e sweepEntry) Factor {
	values, _ := e.value.([]any)
	if len(values) == 0 {
		r.refuse(e.path(), "must be a list of values in square brackets, such as [1, 2, 5]")
	}
	factor, seen := Factor{Key: e.key}, map[string]bool{}
	for _, value := range values {
		text := SettingText(value)
		if seen[text] {
			r.refuse(e.path(), "has %.40s twice (a decimal mark is a point, since commas part the values)", text)
		}
		factor.Values, seen[text] = append(factor.Values, text), true
	}
	return factor
}

func (r *sweepReader) span(e sweepEntry, log bool) Range {
	const largest, leastLog = 1e15, 1e-15
	span := Range{Key: e.key, Log: log}
	_, err := fmt.Sscanf(SettingText(e.value), "[%g, %g]", &span.Low, &span.High)
	switch {
	case err != nil || !(-largest <= span.Low && span.Low < span.High && span.High <= largest):
		r.refuse(e.path(), "must be a lower and a higher number, within ±%g, such as [0.5, 2]", largest)
	case log && span.Low < leastLog:
		r.refuse(e.path(), "must start at %g or above, since its logarithm is sampled", leastLog)
	}
	return span
}
