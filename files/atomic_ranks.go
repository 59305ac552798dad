package files

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/weald-sim/weald/engine/ranks"
)

// WriteThroughLeader is [WriteAtomically] for a team. All ranks call write, and what the leader writes makes the file.
// An error of write must come after its last exchange, unless all ranks have it.
func WriteThroughLeader(team *ranks.Team, path string, write func(io.Writer) error) error {
	if !team.Leads() {
		if err := team.Agree(nil); err != nil {
			return err
		}
		_ = team.Agree(write(io.Discard)) // the leader will tell of it, with the path
		return team.Agree(nil)
	}
	// If the file cannot be opened, the others hear of it while they wait to begin.
	return team.Agree(WriteAtomically(path, func(w io.Writer) error {
		if err := team.Agree(nil); err != nil {
			return err
		}
		return team.Agree(write(w))
	}))
}

// WriteInParts is like [WriteThroughLeader], but each rank writes its own parts of the file. They must share its folder.
func WriteInParts(team *ranks.Team, path string, write func(io.WriterAt) error) error {
	if !team.Leads() {
		temporary, err := ranks.FromLeader[byte](team)
		if err != nil {
			return err
		}
		if len(temporary) > 0 {
			_ = team.Agree(writePart(team, string(temporary), write)) // the leader will tell of it, with the path
		}
		return team.Agree(nil)
	}
	isOpen := false
	err := replaceFile(path, func(temporary *os.File) error {
		isOpen = true
		if _, err := ranks.FromLeader(team, []byte(temporary.Name())...); err != nil {
			return err
		}
		return team.Agree(writePart(team, temporary.Name(), write))
	})
	if !isOpen {
		_, _ = ranks.FromLeader[byte](team) // an error would be that of Agree too
	}
	return team.Agree(unwritten(path, err))
}

func writePart(team *ranks.Team, path string, write func(io.WriterAt) error) error {
	file, failure := os.OpenFile(path, os.O_WRONLY, 0)
	if failure != nil {
		failure = fmt.Errorf("rank %d cannot open it, but all ranks must share its folder: %s", team.Rank(), withoutPath(failure).Error())
	}
	if err := team.Agree(failure); err != nil {
		_ = file.Close() // nothing is written
		return err
	}
	return withoutPath(cmp.Or(write(file), file.Sync(), file.Close()))
}
