package sweep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weald-sim/weald/files"
)

// What other versions of Weald made is never mixed with this one's results, since a model may have changed. Nor is it ever removed.
const (
	// EarlierFolder has a folder of tables for each such version, and one table of all their kept runs.
	EarlierFolder = "earlier"
	// authorFile, among the kept files, names the program that wrote the tables. The oldest folders lack it.
	authorFile    = "tables-by"
	unnamedAuthor = "oldest"
)

// setEarlierTablesAside moves the tables into EarlierFolder, unless this program wrote them, and makes way for its own.
func (s Store) setEarlierTablesAside() error {
	program, err := programName()
	if err != nil {
		return err
	}
	author, err := os.ReadFile(s.kept(authorFile))
	if string(author) == program || unlessMissing(err) != nil {
		return err
	}
	aside := filepath.Join(s.Folder, EarlierFolder, filepath.Base(cmp.Or(string(author), unnamedAuthor)))
	for _, name := range mergedFiles {
		if table := filepath.Join(s.Folder, name); exists(table) {
			// Another task may move it first.
			if err := cmp.Or(os.MkdirAll(aside, 0o777), unlessMissing(os.Rename(table, filepath.Join(aside, name)))); err != nil {
				return err
			}
		}
	}
	return writeText(s.kept(authorFile), program)
}

// EarlierRuns returns the names of the kept results that other versions made.
func (s Store) EarlierRuns() ([]string, error) {
	program, unknown := programName()
	names, err := s.list()
	isNone := func(name string) bool {
		return !strings.HasSuffix(name, doneEnding) || strings.HasPrefix(name, program+"-")
	}
	return slices.DeleteFunc(names, isNone), cmp.Or(unknown, err)
}

// ListEarlier writes every step of such runs to one table. If some are damaged, it writes the rest, and the error names them.
func (s Store) ListEarlier(ctx context.Context, names []string) error {
	var all layout
	var damage error
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		done, err := loadResult(s.kept(name))
		if damage = errors.Join(damage, err); err == nil {
			all.add(done.Measures)
		}
		return err != nil
	})
	folder, listed := filepath.Join(s.Folder, EarlierFolder), s.settingsByDigest()
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return errors.Join(damage, files.WriteAtomically(filepath.Join(folder, ResultsFile), func(w io.Writer) error {
		all.writeHeader(w, []byte("file,version,settings,seed,digest"))
		for _, name := range names {
			done, err := loadResult(s.kept(name))
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			var start []byte
			for _, cell := range []string{name, done.Version, cmp.Or(strings.Join(done.Settings, "; "), listed[done.Digest]), seedIn(name)} {
				start = append(files.AppendText(start, cell), ',')
			}
			all.writeSteps(w, fmt.Append(start, done.Digest), done)
		}
		return nil
	}))
}

// seedIn reads a name of the form program-scenario-seed-steps, or the oldest form, scenario-seed.
func seedIn(name string) string {
	parts := strings.Split(strings.TrimSuffix(name, doneEnding), "-")
	return parts[len(parts)/2]
}

// settingsByDigest recovers what the oldest results do not record from the list of runs that was written with them.
// A digest that several treatments gave has no settings.
func (s Store) settingsByDigest() map[string]string {
	text, err := os.ReadFile(filepath.Join(s.Folder, EarlierFolder, unnamedAuthor, RunsFile))
	if err != nil && !exists(s.kept(authorFile)) {
		text, _ = os.ReadFile(filepath.Join(s.Folder, RunsFile)) // a sweep that was not finished has none
	}
	rows, _ := csv.NewReader(bytes.NewReader(text)).ReadAll()
	found := map[string]string{}
	for i := 1; i < len(rows); i++ {
		var digest string
		var settings []string
		for column, heading := range rows[0] {
			if key, varies := strings.CutPrefix(heading, "set."); varies {
				settings = append(settings, key+"="+rows[i][column])
			} else if heading == "digest" {
				digest = rows[i][column]
			}
		}
		if _, seen := found[digest]; seen {
			settings = nil
		}
		found[digest] = strings.Join(settings, "; ")
	}
	return found
}
