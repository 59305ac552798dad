package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weald-sim/weald/models"
)

// The tables that are no model's own, and the endings of those that a watched one brings.
const (
	summaryTable = "summary"
	resultsTable = "results"
	mapTable     = "stem_map"
	bornSuffix   = ".born"
	diedSuffix   = ".died"
)

// watched is a table whose births and deaths the host has asked for.
type watched struct {
	models.Table
	// born and died are nil until they are asked for, or the host is about to change the table.
	born, died *view
}

func (w *watched) begin() error {
	w.born, w.died = nil, nil
	return w.Watch()
}

// settle copies those of the last step, so that the host's own changes do not count.
func (w *watched) settle() error {
	if w.born != nil {
		return nil
	}
	born, died, err := w.Turnover()
	if err == nil {
		w.born, w.died = viewOf(w, born), viewOf(w, died)
	}
	return err
}

func nameOf(table models.Table) string {
	name, _ := table.Heading()
	return name
}

func (s *Session) ownTables() []models.Table {
	if s.run != nil {
		if tabled, ok := s.run.Model.(models.Tabled); ok {
			return tabled.Tables()
		}
	}
	return nil
}

func (s *Session) ownTable(name string) (models.Table, error) {
	tables := s.ownTables()
	names := namesOf(tables, nameOf)
	if at := slices.Index(names, name); at >= 0 {
		return tables[at], nil
	}
	if slices.Contains(s.tableNames(), name) {
		return nil, fmt.Errorf("the table %s can only be read", name)
	}
	return nil, errNone("table", name, s.tableNames())
}

func (s *Session) tableNames() []string {
	if s.run == nil {
		return []string{resultsTable}
	}
	names := append(namesOf(s.ownTables(), nameOf), summaryTable)
	if len(s.run.Labels) > 0 {
		names = append(names, mapTable)
	}
	for _, w := range s.watched {
		names = append(names, nameOf(w)+bornSuffix, nameOf(w)+diedSuffix)
	}
	return names
}

func (s *Session) watchOf(name string) *watched {
	if at := slices.IndexFunc(s.watched, func(w *watched) bool { return nameOf(w) == name }); at >= 0 {
		return s.watched[at]
	}
	return nil
}

// Watch has a table's births and deaths noted in every later step.
func (s *Session) Watch(name string) error {
	table, err := s.ownTable(name)
	if err != nil || s.watchOf(name) != nil {
		return err
	}
	s.watched = append(s.watched, &watched{Table: table})
	return table.Watch()
}

func (s *Session) view(name string) (v *view, err error) {
	if s.views[name] != nil {
		return s.views[name], nil
	}
	if v, err = s.newView(name); err != nil {
		return nil, err
	}
	if s.views == nil {
		s.views = map[string]*view{}
	}
	s.views[name] = v
	return v, nil
}

func (s *Session) newView(name string) (*view, error) {
	if name == summaryTable && s.run != nil {
		return summaryOf(s.run.Model), nil
	}
	if name == mapTable && slices.Contains(s.tableNames(), name) {
		return labelsOf(s.ownTables()[0], s.run.Labels), nil
	}
	own := strings.TrimSuffix(strings.TrimSuffix(name, bornSuffix), diedSuffix)
	table, err := s.ownTable(own)
	if err != nil {
		return nil, err
	}
	if own == name {
		rows, err := table.Present()
		if err != nil {
			return nil, err
		}
		return viewOf(table, rows), nil
	}
	w := s.watchOf(own)
	if w == nil {
		return nil, fmt.Errorf("births and deaths are noted only on request: watch the table %s before the step", own)
	}
	err = w.settle()
	if strings.HasSuffix(name, bornSuffix) {
		return w.born, err
	}
	return w.died, err
}

// Describe returns a table without its values.
func (s *Session) Describe(name string) (Table, error) {
	v, err := s.view(name)
	if err != nil {
		return Table{}, err
	}
	return v.Table, nil
}

// Read fills a host's column, which has room for so many rows.
func (s *Session) Read(name string, rows int, to Column) error {
	v, err := s.view(name)
	if err != nil {
		return err
	}
	if rows != v.Rows {
		return fmt.Errorf("%s has %d rows, but there is room for %d", name, v.Rows, rows)
	}
	return v.read(to)
}

// changeTable is change, for one of the model's own tables.
func (s *Session) changeTable(name string, do func(models.Table, []models.TableColumn) error) error {
	table, err := s.ownTable(name)
	for i := 0; err == nil && i < len(s.watched); i++ {
		err = s.watched[i].settle()
	}
	if err != nil {
		return err
	}
	_, columns := table.Heading()
	return s.change(func() error { return do(table, columns) })
}

// Write changes the rows whose IDs are given.
func (s *Session) Write(ctx context.Context, name string, rows Table) error {
	return s.changeTable(name, func(table models.Table, columns []models.TableColumn) error {
		ids, err := rows.ids()
		if err != nil {
			return err
		}
		values, err := rows.values(columns)
		if err != nil {
			return err
		}
		return table.Update(ctx, ids, values)
	})
}

// Add adds rows, and returns their IDs. It ignores any that they come with.
func (s *Session) Add(ctx context.Context, name string, rows Table) (added []uint64, err error) {
	err = s.changeTable(name, func(table models.Table, columns []models.TableColumn) error {
		values, err := rows.values(columns)
		if err != nil {
			return err
		}
		ids, err := table.Add(ctx, rows.Rows, values)
		for _, id := range ids {
			added = append(added, id.Uint64())
		}
		return err
	})
	return added, err
}

// Remove takes out the rows whose IDs are given.
func (s *Session) Remove(ctx context.Context, name string, rows Table) error {
	return s.changeTable(name, func(table models.Table, _ []models.TableColumn) error {
		ids, err := rows.ids()
		if err != nil {
			return err
		}
		return table.Remove(ctx, ids...)
	})
}
