// Package kit makes a whole model of some tables and a step, ready for cli.Main:
//
//	var Model = kit.Define(kit.Plan[Settings]{
//		Name: "wood", Steps: 50, World: kit.World{Width: 200, Height: 200},
//		Settings: Settings{Trees: 1000, Growth: 0.5}, Build: build,
//	})
//
//	func build(m *kit.Model, s *Settings) error {
//		trees := kit.NewTable[Tree](m, "trees")
//		m.OnStart(func(ctx context.Context) error { ... })
//		m.OnStep(func(ctx context.Context) error { return m.World.Step(ctx, growPass(trees, s.Growth)) })
//		return nil
//	}
//
// Keep all that changes in the world's tables and fields, since a checkpoint holds nothing else.
// Package modeltest checks that.
package kit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// Plan describes a model whose own settings are the struct S, with the tags that [models.Settings] lists.
// *S may have a method Check() error, for what range tags cannot say, and Rows() int, without which the model keeps to the CPU unless told otherwise.
type Plan[S any] struct {
	// Name is the model's, and that of its default scenario. Summary says in a line what it is.
	Name, Summary string
	// StepName is a word such as year, by default step. Length is the unit of distances, by default m.
	StepName, Length string
	// Leading names the column of the summary with which reports open, by default the number of the first table's rows.
	Leading string
	// Caveat, if any, goes with every report of a run.
	Caveat string

	// Steps, World and Settings are the default scenario's.
	Steps    int
	World    World
	Settings S
	// Scenarios are further built-in ones, as changes to the default settings.
	Scenarios map[string]func(*S)

	// Build gives an empty world its tables and fields, and says what happens at the start and in each step. It adds no
	// rows itself, since it also prepares a world for a checkpoint. The settings that are tagged live can change between steps.
	Build func(m *Model, settings *S) error
}

// World is the ground that a model stands on.
type World struct {
	Width  float64 `toml:"width" range:"0.001 1e8"`
	Height float64 `toml:"height" range:"0.001 1e8"`
	Left   float64 `toml:"left" range:"-1e9 1e9" comment:"Map coordinates of the lower left corner"`
	Bottom float64 `toml:"bottom" range:"-1e9 1e9"`
	Torus  bool    `toml:"torus" comment:"Join opposite edges"`
}

// Define returns the model that a plan describes. If the plan is faulty, loading any of its scenarios says why.
func Define[S any](plan Plan[S]) models.Definition {
	plan.Settings = keys.Clone(plan.Settings)
	fault := plan.check()
	if fault != nil {
		fault = fmt.Errorf("the plan of %s: %w", cmp.Or(plan.Name, "the model"), fault)
	}
	scenario := func(name string, change func(*S)) models.Scenario {
		return models.Scenario{Name: name, Steps: plan.Steps, Settings: func() models.Settings {
			s := &settings[S]{Seed: 1, Own: keys.Clone(plan.Settings), World: plan.World, plan: &plan, fault: fault}
			change(&s.Own)
			return s
		}}
	}
	model := models.Definition{Name: plan.Name, Summary: plan.Summary, Scenarios: []models.Scenario{scenario(cmp.Or(plan.Name, "model"), func(*S) {})}}
	for _, name := range slices.Sorted(maps.Keys(plan.Scenarios)) {
		model.Scenarios = append(model.Scenarios, scenario(name, plan.Scenarios[name]))
	}
	return model
}

func (p *Plan[S]) check() error {
	switch {
	case p.Name == "" || p.Build == nil || p.World.Width == 0 || p.World.Height == 0:
		return errors.New("it needs a Name, a Build, and a World with a Width and a Height")
	case p.Scenarios[p.Name] != nil:
		return fmt.Errorf("%s is the default scenario's name, so none of its Scenarios can have it", p.Name)
	case !keys.IsTable(reflect.TypeFor[S]()):
		return fmt.Errorf("its Settings are a %s, but must be a struct", reflect.TypeFor[S]())
	}
	var lists []string // whose entries have no defaults
	for key := range keys.All(&p.Settings) {
		if keys.IsListOfTables(key.Field.Type) {
			lists = append(lists, key.Path+".")
		}
		isInList := slices.ContainsFunc(lists, func(list string) bool { return strings.HasPrefix(key.Path, list) })
		if keys.IsOptional(key.Field) && !key.Value.IsZero() && !isInList {
			return fmt.Errorf("%s is omitempty, so its default must be zero, or a saved run that had it at zero would get the default back", key.Path)
		}
	}
	return checkKeys(reflect.TypeFor[S](), "model", "steps", "seed", "world", "changes", "output")
}

// checkKeys refuses what a scenario file could not hold.
func checkKeys(table reflect.Type, taken ...string) error {
	for _, field := range keys.Fields(table) {
		name := strings.ToLower(keys.Name(field))
		if slices.Contains(taken, name) || strings.ContainsAny(name, ".=") {
			return fmt.Errorf("the setting %s needs another key, in a toml tag: one without . or =, and none of %s", field.Name, strings.Join(taken, ", "))
		}
		taken = append(taken, name)
		if err := cmp.Or(checkType(field.Name, field.Type), checkFileTag(table, field)); err != nil {
			return err
		}
	}
	return nil
}

func checkType(name string, t reflect.Type) error {
	switch kind := t.Kind(); {
	case keys.IsText(t), kind == reflect.String, kind == reflect.Bool, t.ConvertibleTo(reflect.TypeFor[float64]()):
		return nil
	case kind == reflect.Struct:
		return checkKeys(t)
	case (kind == reflect.Map || kind == reflect.Slice) && hasHiddenKeys(t):
		return fmt.Errorf("the setting %s is a %s, whose keys --set could not reach: make it a slice of structs that have a Name", name, t)
	case kind == reflect.Slice, kind == reflect.Array, kind == reflect.Pointer, kind == reflect.Map && t.Key().Kind() == reflect.String:
		return checkType(name, t.Elem())
	}
	return fmt.Errorf(`the setting %s has a %s, which a scenario file cannot hold: tag it toml:"-" if it is no setting`, name, t)
}

// hasHiddenKeys reports a list or map with structs in it, other than a plain list of them.
func hasHiddenKeys(t reflect.Type) bool {
	inner := t.Elem()
	if inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	return keys.IsTable(inner) && !keys.IsListOfTables(t) || keys.IsListOfTables(inner)
}

func checkFileTag(table reflect.Type, field reflect.StructField) error {
	name, tagged := field.Tag.Lookup("file")
	filled, found := table.FieldByName(name)
	isGrid := found && filled.Type == reflect.TypeFor[*models.Grid]() && keys.Name(filled) == "-"
	isList := found && filled.Type.Kind() == reflect.Slice && keys.IsListOfTables(filled.Type)
	if tagged && (field.Type.Kind() != reflect.String || name != "path" && !isGrid && !isList) {
		return fmt.Errorf(`the file tag of %s must be on a string, and be "path" or the name of a field beside it: a *models.Grid tagged toml:"-", or a slice of structs`, field.Name)
	}
	return nil
}
