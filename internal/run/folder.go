package run

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files"
)

// The files of a run. A snapshot's name has its step after a hyphen.
const (
	checkpointFile = "checkpoint.weald"
	summaryFile    = "summary.csv"
	accountsFile   = "accounts.csv"
	deadStemsFile  = "dead-stems.csv"
	recordFile     = "run.json"
	mapFile        = "forest.png"
	reportFile     = "report.html"
	stateFile      = "state-%06d.weald"
	lockFile       = ".weald.lock"
	freshFolder    = "weald-run"
)

// folder holds one run's files. While it is open, no other run can use it.
// All the ranks of a team call its methods, and get the same errors, but unless one says otherwise only the leader acts.
type folder struct {
	path  string
	team  *ranks.Team
	lock  *flock.Flock
	names resultNames
}

func lockFolder(team *ranks.Team, path string) (*folder, error) {
	f := &folder{path: path, team: team, lock: flock.New(filepath.Join(path, lockFile), flock.SetPermissions(0o666))}
	if err := team.Lead(f.takeLock); err != nil {
		return nil, err
	}
	var unseen error
	if !team.Leads() && !exists(f.lock.Path()) {
		unseen = fmt.Errorf("the folder %s is not the same on all ranks: choose one on a file system that they share", path)
	}
	if err := team.Agree(unseen); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *folder) takeLock() error {
	path := f.path
	switch locked, err := f.lock.TryLock(); {
	case errors.Is(err, errors.ErrUnsupported): // some network file systems have no locks
	case errors.Is(err, fs.ErrPermission) && exists(f.lock.Path()):
		return fmt.Errorf("cannot lock %s: %w; if no run is using the folder, remove that file", path, err)
	case err != nil:
		return fmt.Errorf("cannot write in %s: %w", path, err)
	case !locked:
		return fmt.Errorf("another run is writing to %s", path)
	}
	return nil
}

// newFolder returns a folder without results, or a fresh one if the path is empty.
func newFolder(team *ranks.Team, path string, names resultNames, overwrite bool) (f *folder, err error) {
	if path == "" {
		path, err = ranks.Ask(team, makeFreshFolder)
	} else {
		err = team.Lead(func() error { return os.MkdirAll(path, 0o777) })
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the results: %w", err)
	}
	if f, err = lockFolder(team, path); err != nil {
		return nil, err
	}
	if f.names = names; !overwrite {
		err = team.Lead(func() error { return names.checkUnused(path) })
	}
	if err == nil {
		err = cmp.Or(f.removeEnding(), f.remove(names.any.MatchString))
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func makeFreshFolder() (string, error) {
	path := freshFolder
	for n := 2; ; n++ {
		if err := os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		path = fmt.Sprintf("%s-%d", freshFolder, n)
	}
}

// checkUnused refuses a folder in which a run would replace a file.
func (n resultNames) checkUnused(path string) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if n.any.MatchString(entry.Name()) {
			return fmt.Errorf("%s already holds results (%s): choose another --out, go on with --resume, or replace them with --overwrite", path, entry.Name())
		}
	}
	return err
}

// checkSpares refuses a folder in which a run would replace one of its own inputs, by whatever path or link that was named.
func (n resultNames) checkSpares(path string, inputs []string) error {
	entries, _ := os.ReadDir(path) // a folder that cannot be read is refused later
	for _, input := range inputs {
		read, err := os.Stat(input)
		if err != nil {
			continue
		}
		for _, entry := range entries {
			if !n.any.MatchString(entry.Name()) {
				continue
			}
			if result, err := os.Stat(filepath.Join(path, entry.Name())); err == nil && os.SameFile(read, result) {
				return fmt.Errorf("the results would replace %s, which the run starts from: choose another --out", filepath.Join(path, entry.Name()))
			}
		}
	}
	return nil
}

// removeEnding takes run.json first, so that it never stands beside a part of the results.
func (f *folder) removeEnding() error {
	if err := f.remove(func(name string) bool { return name == recordFile }); err != nil {
		return err
	}
	return f.remove(f.names.ending.MatchString)
}

// removeSnapshotsAfter drops what a broken run wrote beyond its checkpoint.
func (f *folder) removeSnapshotsAfter(step int) error {
	return f.remove(func(name string) bool {
		match := f.names.any.FindStringSubmatch(name)
		if match == nil {
			return false
		}
		taken, _ := strconv.Atoi(match[1] + match[2])
		return taken > step
	})
}

// remove deletes the chosen files, and any that a run left unfinished.
func (f *folder) remove(chosen func(name string) bool) error {
	return f.team.Lead(func() error {
		entries, err := os.ReadDir(f.path)
		for _, entry := range entries {
			if name := entry.Name(); chosen(name) || f.names.unfinished.MatchString(name) {
				err = errors.Join(err, os.Remove(filepath.Join(f.path, name)))
			}
		}
		return err
	})
}

func (f *folder) write(name string, write func(io.Writer) error) error {
	return f.team.Lead(func() error { return files.WriteAtomically(filepath.Join(f.path, name), write) })
}

func (f *folder) writeBytes(name string, content []byte) error {
	return f.write(name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func (f *folder) close() { _ = f.lock.Unlock() } // the lock also ends with the process
