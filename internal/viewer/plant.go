package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// plant is one that has been picked.
type plant struct {
	X      float32 `json:"x"`
	Y      float32 `json:"y"`
	Height float32 `json:"height"`
	Radius float32 `json:"radius"`
	// State has a heading and a value for each cell of its row in the results.
	State [][2]string `json:"state"`
}

// click is a pixel of a shot.
type click struct {
	Shot         shot
	Across, Down float64
}

// pick returns the ID of the plant at a pixel, or nothing. It looks at the last frame's step, which is what the tab saw.
func (s *Session) pick(c click) (string, error) {
	if s.copied.stage == nil {
		return "", nil
	}
	stage, view, err := s.frameUp(c.Shot)
	if err != nil || min(c.Across, c.Down) < 0 || c.Across > float64(view.Width) || c.Down > float64(view.Height) {
		return "", err
	}
	i, found := stage.Pick(view, c.Across, c.Down)
	if !found {
		return "", nil
	}
	return strconv.FormatUint(stage.Scene().Plants[i].ID.Uint64(), 10), nil
}

// plant returns nil if none has the ID.
func (s *Session) plant(id uint64) (*plant, error) {
	plants := s.copied.scene.Plants
	i := slices.IndexFunc(plants, func(p models.Plant) bool { return p.ID.Uint64() == id })
	if i < 0 {
		return nil, nil
	}
	listings, err := s.model.Listings()
	if err != nil {
		return nil, err
	}
	p := plants[i]
	return &plant{X: p.X, Y: p.Y, Height: p.Height, Radius: p.Radius, State: stateOf(listings, id)}, nil
}

func stateOf(listings []models.Listing, id uint64) [][2]string {
	state := [][2]string{{"id", models.FormatID(kernels.NewID(id))}}
	for _, listing := range listings {
		cells := make([]models.Cell, len(listing.Columns))
		i, found := sort.Find(listing.Len, func(i int) int { return cmp.Compare(id, listing.Row(i, cells).ID.Uint64()) })
		if found {
			return append(state, cellsInWords(listing, i)...)
		}
	}
	return state
}

func cellsInWords(listing models.Listing, row int) (state [][2]string) {
	cells := make([]models.Cell, len(listing.Columns))
	x, y := listing.XY(listing.Row(row, cells))
	state = append(state, [2]string{"x, y", fmt.Sprintf("%.3f, %.3f", x, y)})
	for i, column := range listing.Columns {
		value := cells[i].Text
		switch column.Type {
		case models.Float:
			value = fmt.Sprintf("%.4g", cells[i].Float)
		case models.Int:
			value = fmt.Sprint(cells[i].Int)
		}
		state = append(state, [2]string{column.Name, value})
	}
	return state
}
