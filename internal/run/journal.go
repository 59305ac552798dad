package run

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

// journal is a CSV file to which each step adds lines that begin with its number. Unlike the summary it is too
// long for a checkpoint to hold, so it is brought up to date before each, and cut back when a run goes on from one.
type journal struct {
	path, header string
	pending      []byte
}

// Write adds lines, which reach the file when many are pending.
func (j *journal) Write(lines []byte) (_ int, err error) {
	const mostPending = 1 << 22
	if j.pending = append(j.pending, lines...); len(j.pending) >= mostPending {
		err = j.flush()
	}
	return len(lines), err
}

// journals go by their files' names.
type journals map[string]*journal

// keepJournals adds the present step's accounts and dead stems.
func (r *Run) keepJournals() error {
	model, ok := r.Model.(models.Accounted)
	if !ok || !r.Scenario.Output.Writes(files.OutputTables) {
		return nil
	}
	dead, err := model.Dead()
	if err != nil {
		return err
	}
	accounts := files.AppendAccounts(nil, r.step(), model.Accounts())
	err = r.team().Lead(func() error {
		_, err := r.journal(accountsFile, files.AccountsHeader).Write(accounts)
		return err
	})
	if err != nil || dead == nil {
		return err
	}
	journal := r.journal(deadStemsFile, files.StepListingHeader(files.Labelled(*dead, r.Labels)))
	return files.WriteStepListing(journal, r.step(), dead.Over(r.team()), r.Labels...)
}

func (r *Run) journal(name, header string) *journal {
	if r.journals == nil {
		r.journals = journals{}
	}
	if r.journals[name] == nil {
		r.journals[name] = &journal{path: filepath.Join(r.folder.path, name), header: header}
	}
	return r.journals[name]
}

func (r *Run) flushJournals() error {
	return r.team().Lead(func() (err error) {
		for _, j := range r.journals {
			err = errors.Join(err, j.flush())
		}
		return err
	})
}

// flush leaves the file as it was if it cannot add everything.
func (j *journal) flush() error {
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	if size == 0 {
		_, err = file.WriteString(j.header)
	}
	if err == nil {
		_, err = file.Write(j.pending)
	}
	if err = cmp.Or(err, file.Sync()); err != nil {
		return errors.Join(err, file.Truncate(size), file.Close())
	}
	j.pending = j.pending[:0]
	return file.Close()
}

// rewindJournals drops the lines of the steps after one.
func (r *Run) rewindJournals(step int) error {
	r.journals = nil
	return r.team().Lead(func() error {
		return errors.Join(cutAfter(filepath.Join(r.folder.path, accountsFile), step), cutAfter(filepath.Join(r.folder.path, deadStemsFile), step))
	})
}

// cutAfter also drops a last line that a killed run left unfinished.
func cutAfter(path string, step int) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	lines, kept := csv.NewReader(file), int64(0)
	lines.ReuseRecord = true
	for {
		cells, err := lines.Read()
		if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
			return errors.Join(err, file.Close())
		}
		if err != nil {
			break
		}
		if of, _ := strconv.Atoi(cells[0]); kept > 0 && of > step {
			break
		}
		kept = lines.InputOffset()
	}
	return errors.Join(file.Truncate(kept), file.Close())
}
