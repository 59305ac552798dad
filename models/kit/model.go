package kit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models"
)

// Model is a running model, which a plan's Build fills in. It is a [models.Model], and hosts can read and change its tables and fields.
type Model struct {
	World *engine.World

	about  models.About
	tables []table
	fields []namedField
	// start, step and counts are the plan's.
	start, step func(context.Context) error
	counts      []func(context.Context) error
	ending      func() string
	measures    []measure
	summary     []models.Measure

	// own points to the plan's settings, as the changes so far have left them.
	own          any
	actions      []action
	changes      []models.Change
	checkChanges func([]models.Change) error

	// fault is the first thing that Build got wrong.
	fault error
}

type namedField struct {
	*engine.Field
	name, unit string
}

// OnStart says how the first rows and cells are filled. A raster or other file that the settings name can be used only here.
func (m *Model) OnStart(start func(context.Context) error) { m.start = start }

// OnStep says what happens in a step. The function calls the world's Step once, and may call its Run too.
func (m *Model) OnStep(step func(context.Context) error) { m.step = step }

// EndWhen gives the model an end of its own. The function returns why it has come, such as "no tree remains", or else nothing.
func (m *Model) EndWhen(ending func() string) { m.ending = ending }

// NewField adds a field that is written with the results. Pictures paint the first on the ground. The unit is empty for a fraction.
func (m *Model) NewField(name, unit string, raster engine.Raster) (*engine.Field, error) {
	field, err := m.World.NewField(raster)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m.ShowField(name, unit, field)
	return field, nil
}

// ShowField is like [Model.NewField] for a field that the world has already, such as what a lattice leaves.
func (m *Model) ShowField(name, unit string, field *engine.Field) {
	m.checkName("field", name, slices.ContainsFunc(m.fields, func(f namedField) bool { return f.name == name }) || name == "auto" || name == "none")
	m.fields, m.about.Ground = append(m.fields, namedField{field, name, unit}), cmp.Or(m.about.Ground, name)
}

// plainName suits a file, a heading and a key of any language's.
var plainName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

func (m *Model) checkName(kind, name string, isTaken bool) {
	if !plainName.MatchString(name) {
		m.refuse("the %s %.70q needs a name of lower-case letters, digits and underscores", kind, name)
	} else if isTaken {
		m.refuse("the %s %s needs another name, since that one is taken", kind, name)
	}
}

func (m *Model) refuse(format string, args ...any) {
	m.fault = cmp.Or(m.fault, fmt.Errorf("the model's Build: "+format, args...))
}

func (m *Model) finishBuilding() error {
	if m.step == nil {
		m.refuse("it must say what a step is, with OnStep")
	}
	if m.Population() > 0 {
		m.refuse("it adds rows, which belongs in OnStart")
	}
	m.describe()
	if m.fault != nil {
		return m.fault
	}
	for i, c := range m.changes {
		if err := m.checkOffered(c); err != nil {
			return refuseChange(i, err)
		}
	}
	return nil
}

// describe tells pictures and reports what the tables hold.
func (m *Model) describe() {
	a := &m.about
	if a.Population, a.Tables = "individuals", []string{}; len(m.tables) == 1 {
		a.Population = m.tables[0].described().name
	}
	var colour string
	for _, t := range m.tables {
		d := t.described()
		a.Tables, a.Species, colour = append(a.Tables, d.name), append(a.Species, d.kinds()...), cmp.Or(colour, d.colour)
		for _, c := range d.columns {
			if c.labels == nil && !slices.Contains(a.Columns, c.name) {
				a.Columns = append(a.Columns, c.name)
			}
		}
	}
	a.Colourings = append([]string{"species"}, a.Columns...)
	if i := slices.Index(a.Colourings, colour); i > 0 {
		a.Colourings = slices.Insert(slices.Delete(a.Colourings, i, i+1), 0, colour)
	}
}

func (m *Model) begin(ctx context.Context) error {
	if m.start == nil {
		return nil
	}
	if err := m.start(ctx); err != nil {
		return err
	}
	if m.World.Steps() != 0 {
		return errors.New("the function of OnStart calls the world's Step, which would count as the first: call its Run")
	}
	return nil
}

// Step implements [models.Model]. It makes the changes that are due, and then takes the plan's step.
func (m *Model) Step(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // a step is never left half done
	next := m.World.Steps() + 1
	if err := m.makeChanges(ctx, next); err != nil {
		return err
	}
	if err := m.step(ctx); err != nil {
		return err
	}
	if taken := m.World.Steps() - next + 1; taken != 1 {
		return fmt.Errorf("the function of OnStep called the world's Step %d times: call it once, and Run for any other passes", taken)
	}
	return m.Recount(ctx)
}

// Engine implements [models.Model].
func (m *Model) Engine() *engine.World { return m.World }

// About implements [models.Model].
func (m *Model) About() models.About { return m.about }

// Ending implements [models.Model].
func (m *Model) Ending() string {
	if m.ending == nil {
		return ""
	}
	return m.ending()
}

// Population implements [models.Model]. It counts the rows of all tables.
func (m *Model) Population() (rows int) {
	for _, t := range m.tables {
		rows += t.len()
	}
	return rows
}

// Tables implements [models.Tabled].
func (m *Model) Tables() (tables []models.Table) {
	for _, t := range m.tables {
		tables = append(tables, t)
	}
	return tables
}

// Listings implements [models.Model].
func (m *Model) Listings() ([]models.Listing, error) { return models.List(m.Tables()) }

// Maps implements [models.Model].
func (m *Model) Maps() (maps []models.Map) {
	for _, f := range m.fields {
		maps = append(maps, models.ResultMap(f.name, f.unit, m.World, f.Field))
	}
	return maps
}

// Fields implements [models.Coupled].
func (m *Model) Fields(ctx context.Context) (fields []models.Field) {
	for _, f := range m.fields {
		field := models.Settable(f.name, f.unit, f.Field)
		set := field.Set
		field.Set = func(grid *models.Grid) error {
			if err := set(grid); err != nil {
				return err
			}
			return m.Recount(context.WithoutCancel(ctx))
		}
		fields = append(fields, field)
	}
	return fields
}

// Close implements [models.Model].
func (m *Model) Close() { m.World.Close() }
