package files

import (
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
)

// ScenarioLoader loads many scenarios, which share the rasters that they have in common and must not change them.
// Its zero value is ready for use, by several goroutines at once.
type ScenarioLoader struct {
	// Models are those whose scenarios it knows.
	Models Catalogue
	// Ranks, if not nil, is a team whose ranks all load the same, from one goroutine. Each keeps a part of the rasters that are tagged spread.
	Ranks *ranks.Team

	mutex sync.Mutex
	kept  []keptGrid
	cells int
}

type keptGrid struct {
	file fs.FileInfo
	grid *models.Grid
}

func (l *ScenarioLoader) grid(path string, maySpread bool) (*models.Grid, error) {
	if maySpread && l.Ranks.Size() > 1 {
		grid, err := loadGrid(l.Ranks, path)
		return grid, l.Ranks.Agree(err)
	}
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if i := slices.IndexFunc(l.kept, func(k keptGrid) bool {
		return os.SameFile(k.file, file) && k.file.Size() == file.Size() && k.file.ModTime().Equal(file.ModTime())
	}); i >= 0 {
		return l.kept[i].grid, nil
	}
	const mostCells = 1 << 27 // besides the newest raster's
	if l.cells > mostCells {
		l.kept, l.cells = nil, 0
	}
	grid, err := LoadGrid(path)
	if err == nil {
		l.kept, l.cells = append(l.kept, keptGrid{file, grid}), l.cells+len(grid.Cells)
	}
	return grid, err
}
