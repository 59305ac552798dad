package files

import (
	"path/filepath"

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

// paths returns the settings that name files.
func (s *Scenario) paths() []*string {
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return nil
	}
	paths := []*string{&c.SpeciesTable, &c.Environment.Barrier.File}
	for _, layer := range c.Environment.Layers() {
		paths = append(paths, &layer.File, &layer.Series)
	}
	return paths
}

// input reads the file that a setting names, if it names one. The path becomes
// absolute, so that the scenario can be saved anywhere.
func (s *Scenario) input(key string, path *string, read func(path string) error) error {
	if *path == "" {
		return nil
	}
	named := *path
	absolute, err := filepath.Abs(named)
	if err == nil {
		*path, s.inputs = absolute, append(s.inputs, absolute)
		err = read(named)
	}
	if err != nil {
		return models.Refuse(key, "cannot be read: %v", err)
	}
	return nil
}

// readSpecies puts a table's species in the place of its name.
func (s *Scenario) readSpecies() error {
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return nil
	}
	return s.input("species_table", &c.SpeciesTable, func(path string) (err error) {
		c.SpeciesTable = ""
		c.Species, err = readSpeciesTable(path)
		return err
	})
}

// readEnvironment reads the rasters, and puts each series' values in the place of its name.
func (s *Scenario) readEnvironment(loader *ScenarioLoader) error {
	c, ok := s.Settings.(*woodland.Config)
	if !ok {
		return nil
	}
	for _, layer := range c.Environment.Layers() {
		key := "environment." + layer.Name
		if layer.Series != "" && layer.Yearly != nil {
			return models.Refuse(key+".series", "takes the place of yearly: remove one or the other")
		}
		err := s.input(key+".series", &layer.Series, func(path string) (err error) {
			layer.Yearly, err = readSeries(path, layer, s.Steps)
			layer.Series, layer.Column, layer.FirstYear, layer.YearColumn, layer.Where, layer.Sheet = "", "", nil, "", "", ""
			return err
		})
		if err != nil {
			return err
		}
	}
	return s.readRasters(c, loader)
}
