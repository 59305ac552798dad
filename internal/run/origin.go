package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/files"
)

// Origin is a checkpoint that runs branch from, and must be closed. Several goroutines may use it at once.
// It stays as it was when it was opened, even if its run goes on.
type Origin struct {
	files.Past
	Branching
	*savedFile
}

// Branching says where a run branched from another.
type Branching struct {
	Path string `json:"checkpoint"`
	Step int    `json:"step"`
	// Checksum is the SHA-256 with which the checkpoint ends.
	Checksum string `json:"checksum"`
}

// OpenOrigin opens the checkpoint in a run's folder, or the file of one, such as a snapshot's state. A team shares out the checking.
func OpenOrigin(ctx context.Context, team *ranks.Team, catalogue files.Catalogue, path string) (*Origin, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, checkpointFile)
	}
	if !exists(path) {
		return nil, fmt.Errorf("there is nothing to branch from: %s does not exist", path)
	}
	saved, err := openSaved(ctx, team, path)
	if err != nil {
		return nil, fmt.Errorf("cannot branch from %s: %w", path, err)
	}
	checksum := make([]byte, sha256.Size)
	if _, err = saved.file.ReadAt(checksum, saved.size-sha256.Size); err == nil {
		err = checkAlike(team, checksum, path+" was replaced while the ranks opened it: try again")
	}
	if err != nil {
		saved.Close()
		return nil, err
	}
	return &Origin{
		Past:      files.Past{Models: catalogue, TOML: []byte(saved.ScenarioTOML), Checkpoint: saved.checkpoint},
		Branching: Branching{Path: path, Step: saved.checkpoint.Steps, Checksum: hex.EncodeToString(checksum)},
		savedFile: saved,
	}, nil
}

// ListChanges puts in a few words how a branch differs from its origin.
func ListChanges(changes []files.Setting) string {
	const most = 30
	var words []string
	for _, change := range changes[:min(len(changes), most)] {
		words = append(words, fmt.Sprintf("%s=%.40s", change.Key, change.Value))
	}
	if len(changes) > most {
		words = append(words, fmt.Sprintf("and %d more", len(changes)-most))
	}
	return cmp.Or(strings.Join(words, ", "), "no change")
}
