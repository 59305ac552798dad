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

	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/keys"
)

const (
	longestScenario = 4 << 20
	// mostKeys leaves room for the most species. The decoder's time grows with the square of a table's keys.
	mostKeys = 40_000
)

func readScenario(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), longestScenario+1))
	if len(text) > longestScenario {
		return nil, fmt.Errorf("%s is longer than the 4 MiB that a scenario may be", path)
	}
	return text, err
}

// scenarioSource is the text of a scenario.
type scenarioSource struct {
	name string
	text []byte
	// saved says that it comes from a checkpoint.
	saved bool
	// given is the text, decoded.
	given map[string]any
}

func (source *scenarioSource) errorAt(line int, err error) error {
	if line == 0 {
		return fmt.Errorf("%s: %w", source.name, err)
	}
	return fmt.Errorf("%s, line %d: %w", source.name, line, err)
}

func (source *scenarioSource) decode(catalogue Catalogue) (*Scenario, error) {
	if len(bytes.TrimSpace(source.text)) == 0 {
		return nil, source.errorAt(0, errors.New("it is empty; weald init writes a scenario to edit"))
	}
	if err := source.checkKeys(nil); err != nil {
		return nil, err
	}
	var given map[string]any
	if err := toml.Unmarshal(source.text, &given); err != nil {
		return nil, source.explain(nil, err)
	}
	source.given = given
	model, named := valueOfKey(given, "model")
	if !named {
		model = catalogue.orBuiltIn()[0].Name
	}
	s, err := catalogue.defaultOf(fmt.Sprint(model))
	if err != nil {
		return nil, source.errorAt(source.lineOf("model"), err)
	}
	for key, list := range s.tables() {
		if source.gives(key.Path) && source.gives(list.Path) {
			return nil, source.errorAt(source.lineOf(key.Path), fmt.Errorf("%s takes the place of [[%s]]: remove one or the other", key.Path, list.Path))
		}
	}
	document := s.document()
	if err := source.checkKeys(document.Type()); err != nil {
		return nil, err
	}
	clearLists(document, given)
	if err := toml.NewDecoder(bytes.NewReader(source.text)).DisallowUnknownFields().Decode(document.Addr().Interface()); err != nil {
		return nil, source.explain(document.Type(), err)
	}
	if err := checkShape("", document.Type(), given); err != nil {
		return nil, s.blame(source, err)
	}
	return s, source.checkWhole(document, given)
}

// gives reports whether the source has a key. A built-in scenario has no source.
func (source *scenarioSource) gives(key string) (found bool) {
	if source == nil {
		return false
	}
	var value any = source.given
	for part := range strings.SplitSeq(key, ".") {
		table, _ := value.(map[string]any)
		value, found = valueOfKey(table, part)
	}
	return found
}

// valueOfKey looks a key up in any case, as the decoder does.
func valueOfKey(table map[string]any, key string) (value any, given bool) {
	for spelling, value := range table {
		if strings.EqualFold(spelling, key) {
			return value, true
		}
	}
	return nil, false
}

// clearLists empties the slices and maps that a file gives, so that nothing of the defaults is mixed into them.
func clearLists(table reflect.Value, given map[string]any) {
	for _, field := range keys.Fields(table.Type()) {
		value, ok := valueOfKey(given, keys.Name(field))
		switch setting := reflect.Indirect(table.FieldByIndex(field.Index)); {
		case !ok:
		case setting.Kind() == reflect.Slice:
			setting.SetZero()
		case setting.Kind() == reflect.Map:
			setting.Set(reflect.MakeMap(setting.Type()))
		case setting.Kind() == reflect.Struct:
			inner, _ := value.(map[string]any)
			clearLists(setting, inner)
		}
	}
}

// explain puts the decoder's error in the scenario's terms.
func (source *scenarioSource) explain(document reflect.Type, err error) error {
	wrong, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return source.errorAt(0, err)
	}
	line, _ := wrong.Position()
	kind, unknown := typeOfKey(document, wrong.Key())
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

// checkWhole checks the entries of each list of tables that the file gives.
func (source *scenarioSource) checkWhole(document reflect.Value, given map[string]any) error {
	for _, field := range keys.Fields(document.Type()) {
		key, list := keys.Name(field), document.FieldByIndex(field.Index).Elem()
		value, ok := valueOfKey(given, key)
		if !ok || !keys.IsListOfTables(list.Type()) {
			continue
		}
		entries, ok := value.([]any)
		if !ok {
			return source.errorAt(source.lineOf(key), fmt.Errorf("%s must be tables, each headed [[%[1]s]]", key))
		}
		if i, err := checkEntries(field, list, entries); err != nil {
			return source.errorAt(source.lineOf(key+"."+strconv.Itoa(i+1)), err)
		}
	}
	return nil
}

// checkEntries finds an entry, such as a species, that leaves out a key for which zero would be a silent guess.
func checkEntries(field reflect.StructField, list reflect.Value, given []any) (entry int, err error) {
	if field.Tag.Get("whole") == "" {
		return 0, nil
	}
	for i, entry := range given {
		table, _ := entry.(map[string]any)
		missing := slices.DeleteFunc(neededKeys(list.Type().Elem()), func(needed string) bool {
			_, ok := valueOfKey(table, needed)
			return ok
		})
		if len(missing) > 0 {
			return i, fmt.Errorf("%s %q lacks %s; weald init writes whole ones to copy", keys.Name(field), keys.EntryName(list, i), strings.Join(missing, ", "))
		}
	}
	return 0, nil
}

// blame adds the line on which a wrong setting stands.
func (source *scenarioSource) blame(s *Scenario, wrong *models.SettingError) error {
	key := wrong.Key
	table, rest, _ := strings.Cut(key, ".")
	document := s.document()
	if field, err := fieldOfKey(document.Type(), table); err == nil && keys.IsListOfTables(field.Type.Elem()) {
		if i, trait, err := findEntry(document.FieldByIndex(field.Index).Elem(), table, rest); err == nil {
			key = fmt.Sprintf("%s.%d.%s", table, i+1, trait)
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
// Until the model is known, there is no document to say where case matters.
func (source *scenarioSource) checkKeys(document reflect.Type) error {
	if source.countKeys() > mostKeys {
		return source.errorAt(0, fmt.Errorf("it may have at most %d keys", mostKeys))
	}
	seen := map[string]bool{}
	for path, offset := range source.keys() {
		path = foldKey(document, path)
		if seen[path] {
			return source.errorAt(source.lineAt(offset), fmt.Errorf("%s is given twice", strings.TrimSuffix(path, ".")))
		}
		seen[path] = true
	}
	return nil
}

// countKeys includes those of inline tables.
func (source *scenarioSource) countKeys() (count int) {
	var visit func(node *unstable.Node)
	visit = func(node *unstable.Node) {
		if node.Kind == unstable.KeyValue || node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
			count++
		}
		for children := node.Children(); children.Next(); {
			visit(children.Node())
		}
	}
	var parser unstable.Parser
	for parser.Reset(source.text); parser.NextExpression(); {
		visit(parser.Expression())
	}
	return count
}

// keys yields the path of each key and table, with a dot after every part, and
// its offset in the text. Tables in an array are known by number, from 1.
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
			if list, rest, _ := strings.Cut(path, "."); expression.Kind != unstable.KeyValue && rest != "" && entries[list+"."] > 0 {
				path = fmt.Sprintf("%s.%d.%s", list, entries[list+"."], rest)
			}
			switch expression.Kind {
			case unstable.Table:
				table = path
			case unstable.ArrayTable:
				entries[path]++
				table = path + strconv.Itoa(entries[path]) + "."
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
