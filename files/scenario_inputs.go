package files

import (
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

// fileKeys yields the settings that can name a file.
func (s *Scenario) fileKeys() iter.Seq[keys.Key] {
	return func(yield func(keys.Key) bool) {
		for key := range keys.All(s.Settings) {
			if key.Value.Kind() == reflect.String && key.Field.Tag.Get("file") != "" && !yield(key) {
				return
			}
		}
	}
}

// filledBy returns the field that a file is read into. There is none if the model reads it itself.
func filledBy(key keys.Key) reflect.Value {
	if name := key.Field.Tag.Get("file"); name != "path" {
		return key.Table.FieldByName(name)
	}
	return reflect.Value{}
}

// findFilesFrom has the paths in a scenario file start from that file's folder.
func (s *Scenario) findFilesFrom(file string) {
	for key := range s.fileKeys() {
		if path := key.Value.String(); path != "" && !filepath.IsAbs(path) {
			key.Value.SetString(filepath.Join(filepath.Dir(file), path))
		}
	}
}

// keepInput counts a file among the inputs. Its path becomes absolute, so that the scenario can be saved anywhere.
func (s *Scenario) keepInput(key keys.Key) error {
	absolute, err := filepath.Abs(key.Value.String())
	if err != nil {
		return unreadable(key.Path, err)
	}
	key.Value.SetString(absolute)
	s.inputs = append(s.inputs, absolute)
	return nil
}

// keepOwnFiles keeps the inputs that the model reads itself. A saved run may have no more need of them.
func (s *Scenario) keepOwnFiles(saved bool) error {
	for key := range s.fileKeys() {
		if key.Value.String() == "" || filledBy(key).IsValid() || saved && !s.given[strings.ToLower(key.Path)] {
			continue
		}
		if _, err := os.Stat(key.Value.String()); err != nil {
			return unreadable(key.Path, err)
		}
		if err := s.keepInput(key); err != nil {
			return err
		}
	}
	return nil
}

func unreadable(key string, err error) error { return models.Refuse(key, "cannot be read: %v", err) }
