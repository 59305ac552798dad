package sweep

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/weald-sim/weald/files"
)

// The contents of a sweep's folder.
const (
	ResultsFile = "results.csv"
	MeansFile   = "means.csv"
	RunsFile    = "runs.csv"
	ReportFile  = "report.html"
	keptFolder  = "kept"
	doneEnding  = ".done"
)

var mergedFiles = []string{ResultsFile, MeansFile, RunsFile, ReportFile}

// Store is a sweep's folder, which keeps a file for each run that has ended.
// Tasks share it without locks: each file appears whole, by a rename, and any two that write one give it the same results.
type Store struct{ Folder string }

// Create makes the folder, unless a sweep would replace a file there that is not a sweep's.
func (s Store) Create() error {
	for _, name := range mergedFiles {
		// The order matters, since another task may be making both.
		if exists(filepath.Join(s.Folder, name)) && !exists(s.kept("")) {
			return fmt.Errorf("%s holds a %s that no sweep wrote: choose another --out", s.Folder, name)
		}
	}
	return os.MkdirAll(s.kept(""), 0o777)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (s Store) kept(name string) string  { return filepath.Join(s.Folder, keptFolder, name) }
func (s Store) doneFile(r *Run) string   { return s.kept(r.name() + doneEnding) }
func (s Store) failedFile(r *Run) string { return s.kept(r.name() + ".failed") }

// Missing returns those of the runs that have no sound results.
func (s Store) Missing(runs []*Run) (missing []*Run) {
	for _, r := range runs {
		if _, err := s.load(r); err != nil {
			missing = append(missing, r)
		}
	}
	return missing
}

// Reopen makes runs count as not yet tried. It takes the tables away, which are then out of date, and what killed tasks were writing.
func (s Store) Reopen(runs []*Run) error {
	if len(runs) == 0 {
		return nil
	}
	if err := s.setEarlierTablesAside(); err != nil {
		return err
	}
	names, err := s.list()
	if err != nil {
		return err
	}
	var paths []string
	for _, name := range names {
		if !strings.HasSuffix(name, ".tmp") {
			continue
		}
		if file, err := os.Stat(s.kept(name)); err == nil && time.Since(file.ModTime()) > time.Hour {
			paths = append(paths, s.kept(name))
		}
	}
	for _, name := range mergedFiles {
		paths = append(paths, filepath.Join(s.Folder, name))
	}
	for _, r := range runs {
		paths = append(paths, s.failedFile(r))
	}
	for _, path := range paths {
		if err := unlessMissing(os.Remove(path)); err != nil {
			return err
		}
	}
	return nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// list returns the names of the kept files.
func (s Store) list() (names []string, err error) {
	entries, err := os.ReadDir(s.kept(""))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, unlessMissing(err)
}

// save uses gzip for its checksum as well as for the room.
func (s Store) save(r *Run, done *result) error {
	return files.WriteAtomically(s.doneFile(r), func(w io.Writer) error {
		packer, _ := gzip.NewWriterLevel(w, gzip.HuffmanOnly)
		return errors.Join(gob.NewEncoder(packer).Encode(done), packer.Close())
	})
}

func (s Store) saveFailure(r *Run, failure error) error {
	return writeText(s.failedFile(r), failure.Error())
}

func writeText(path, text string) error {
	return files.WriteAtomically(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (s Store) load(r *Run) (*result, error) {
	done, err := loadResult(s.doneFile(r))
	if err != nil {
		return nil, fmt.Errorf("%w: run the sweep again to replace it", err)
	}
	return done, nil
}

func loadResult(path string) (*result, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var plain []byte
	var done result
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		plain, err = io.ReadAll(unpacker)
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(plain)).Decode(&done)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w)", path, err)
	}
	return &done, nil
}

// Status is how far a run has come.
type Status string

// The statuses.
const (
	Done    Status = "done"
	Failed  Status = "failed"
	Missing Status = "missing"
)

// Progress has the status of each run.
type Progress map[*Run]Status

// Count returns the number of runs with a status.
func (p Progress) Count(status Status) (count int) {
	for _, has := range p {
		if has == status {
			count++
		}
	}
	return count
}

// Progress lists the folder once, which a network file system does faster than it finds each file.
func (s Store) Progress(runs []*Run) (Progress, error) {
	names, err := s.list()
	if err != nil {
		return nil, err
	}
	present, progress := map[string]bool{}, Progress{}
	for _, name := range names {
		present[s.kept(name)] = true
	}
	for _, r := range runs {
		switch {
		case r.Refusal == nil && present[s.doneFile(r)]:
			progress[r] = Done
		case r.Refusal != nil || present[s.failedFile(r)]:
			progress[r] = Failed
		default:
			progress[r] = Missing
		}
	}
	return progress, nil
}

func (s Store) failure(r *Run) string {
	if r.Refusal != nil {
		return r.Refusal.Error()
	}
	text, _ := os.ReadFile(s.failedFile(r)) // it is gone if another task is trying again
	return string(text)
}
