package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weald-sim/weald/models/woodland"
)

const (
	longestScenario = 1 << 20
	// mostKeys leaves room for the most species. The decoder's time grows with the square of a table's keys.
	mostKeys = 25_000
)

func readScenario(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), longestScenario+1))
	if len(text) > longestScenario {
		return nil, fmt.Errorf("%s is longer than the 1 MiB that a scenario may be", path)
	}
	return text, err
}

// scenarioSource is the text of a scenario.
type scenarioSource struct {
	name string
	text []byte
}

func (source *scenarioSource) errorAt(line int, err error) error {
	if line == 0 {
		return fmt.Errorf("%s: %w", source.name, err)
	}
	return fmt.Errorf("%s, line %d: %w", source.name, line, err)
}

func (source *scenarioSource) decode() (*Scenario, error) {
	if len(bytes.TrimSpace(source.text)) == 0 {
		return nil, source.errorAt(0, errors.New("it is empty; weald init writes a scenario to edit"))
	}
	if err := source.checkKeys(); err != nil {
		return nil, err
	}
	s, _ := builtInScenario(DefaultScenario)
	builtInSpecies := s.Species
	s.Species = nil
	if err := toml.NewDecoder(bytes.NewReader(source.text)).DisallowUnknownFields().Decode(s); err != nil {
		return nil, source.explain(err)
	}
	if s.Species == nil {
		s.Species = builtInSpecies
		return s, nil
	}
	return s, source.checkSpeciesAreWhole(s)
}

// explain puts the decoder's error in the scenario's terms.
func (source *scenarioSource) explain(err error) error {
	wrong, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return source.errorAt(0, err)
	}
	line, _ := wrong.Position()
	kind, unknown := typeOfKey(wrong.Key())
	switch message := strings.TrimPrefix(wrong.Error(), "toml: "); {
	case errors.As(err, new(*toml.StrictMissingError)) && unknown != nil:
		err = unknown
	case unknown == nil && len(wrong.Key()) > 0 && strings.HasPrefix(message, "cannot "):
		err = fmt.Errorf("%s must be %s", strings.Join(wrong.Key(), "."), describeType(kind))
	default:
		err = fmt.Errorf("%s, in %q", message, source.line(line))
	}
	return source.errorAt(line, err)
}

func (source *scenarioSource) line(number int) string {
	lines := strings.Split(string(source.text), "\n")
	return fmt.Sprintf("%.80s", strings.TrimSpace(lines[max(0, min(number, len(lines))-1)]))
}

// checkSpeciesAreWhole refuses a species that leaves a trait out, for which zero would be a silent guess.
func (source *scenarioSource) checkSpeciesAreWhole(s *Scenario) error {
	var given struct{ Species []map[string]any }
	if err := toml.Unmarshal(source.text, &given); err != nil {
		return source.errorAt(source.lineOf("species"), errors.New("each species is a table headed [[species]]"))
	}
	for i, traits := range given.Species {
		missing := keysOf(reflect.TypeFor[woodland.Species]())
		for key := range traits {
			missing = slices.DeleteFunc(missing, func(needed string) bool { return strings.EqualFold(needed, key) })
		}
		if len(missing) > 0 {
			return source.errorAt(source.lineOf("species."+strconv.Itoa(i)),
				fmt.Errorf("species %q lacks %s; weald init writes whole species to copy", s.Species[i].Name, strings.Join(missing, ", ")))
		}
	}
	return nil
}

// blame adds the line on which a wrong setting stands.
func (source *scenarioSource) blame(s *Scenario, wrong *woodland.SettingError) error {
	key := wrong.Key
	for i, species := range s.Species {
		if trait, ok := strings.CutPrefix(wrong.Key, "species."+species.Name+"."); ok {
			key = fmt.Sprintf("species.%d.%s", i, trait)
		}
	}
	return source.errorAt(source.lineOf(key), wrong)
}

// lineOf returns the line that gives a key, or else its table, or 0.
func (source *scenarioSource) lineOf(key string) int {
	found, key := -1, strings.ToLower(key)+"."
	for path, offset := range source.keys() {
		if strings.HasPrefix(key, strings.ToLower(path)) {
			found = offset
		}
	}
	return source.lineAt(found)
}

func (source *scenarioSource) lineAt(offset int) int {
	if offset < 0 {
		return 0
	}
	return 1 + bytes.Count(source.text[:offset], []byte("\n"))
}

// checkKeys refuses too many keys, and those that differ only in case, which the decoder would take for one.
func (source *scenarioSource) checkKeys() error {
	seen := map[string]bool{}
	for path, offset := range source.keys() {
		if lower := strings.ToLower(path); !strings.HasPrefix(lower, "species_map.") { // a stem map's codes keep their case
			path = lower
		}
		if seen[path] {
			return source.errorAt(source.lineAt(offset), fmt.Errorf("%s is given twice", strings.TrimSuffix(path, ".")))
		}
		if seen[path] = true; len(seen) > mostKeys {
			return source.errorAt(source.lineAt(offset), fmt.Errorf("a scenario may have at most %d keys", mostKeys))
		}
	}
	return nil
}

// keys yields the path of each key and table, with a dot after every part, and
// its offset in the text. Tables in an array are known by number.
func (source *scenarioSource) keys() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		var parser unstable.Parser
		parser.Reset(source.text)
		table, entries := "", map[string]int{}
		for parser.NextExpression() {
			expression, path, offset := parser.Expression(), "", 0
			for parts := expression.Key(); parts.Next(); {
				path, offset = path+string(parts.Node().Data)+".", int(parts.Node().Raw.Offset)
			}
			switch expression.Kind {
			case unstable.Table:
				table = path
			case unstable.ArrayTable:
				table = path + strconv.Itoa(entries[path]) + "."
				entries[path]++
				path = table
			default:
				path = table + path
			}
			if !yield(path, offset) {
				return
			}
		}
	}
}
