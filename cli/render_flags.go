package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/picture"
)

const renderHelp = `Render draws the last state that a run saved in DIR, or the state in a .weald file.
A run with output.snapshot_every also saves earlier ones, for --step and --animate.`

// The limits of a picture and an animation. A GIF is held in memory, at a byte a pixel.
const (
	narrowestPicture, widestPicture = 320, 8000
	mostGIFPixels                   = 2_000_000_000
)

var elevations = map[string]float64{"above": picture.Above, "oblique": picture.Oblique, "side": picture.Side}

type renderFlags struct {
	cmd              *cobra.Command
	models           files.Catalogue
	shot             picture.Shot
	view, ground     string
	extent, at       *numberList
	span, rate       float64
	step             int
	animate, compact bool
	out              outputFile
}

func (p program) renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render DIR",
		Short: "Draw a run's saved state, or animate its snapshots",
		Long:  renderHelp,
		Example: "  weald render weald-run --view oblique --span 100\n  weald render weald-run --at 200,350 --span 60 --view side" + p.ifWeald(" --colour light") + "\n" +
			"  weald run " + p.ifWeald("five-trees ") + "--set output.snapshot_every=5 --out trial && weald render trial --animate",
		Args: cobra.ExactArgs(1),
	}
	f, flags := &renderFlags{cmd: cmd, models: p.models, extent: &numberList{form: "x0,y0,x1,y1"}, at: &numberList{form: "x,y"}}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.view, "view", "", "look from `above|side|oblique` (default: above, or the side of a flat world)")
	flags.Float64Var(&f.span, "span", 0, "show a square of this `length` (default: the whole world)")
	flags.Var(f.at, "at", "the middle of that square (default: the world's)")
	flags.Var(f.extent, "extent", "show the rectangle with these lower left and upper right corners")
	flags.Float64Var(&f.shot.Elevation, "elevation", 0, "look from these `degrees` above the horizon")
	flags.Float64Var(&f.shot.Turn, "facing", 0, "face these `degrees` clockwise from north (default 0, or 30 if oblique)")
	flags.Float64Var(&f.shot.Depth, "depth", 0, "keep only a belt of this `length` from front to back (default: from the side, about a third of the tallest plant's height)")
	flags.Float64Var(&f.shot.Below, "below", 0, "leave out the plants over this `height`, to see the undergrowth")
	flags.BoolVar(&f.shot.Leafless, "leafless", false, "draw only the wood of L-system plants")
	cmd.Flag("leafless").Hidden = !p.isWeald()
	flags.StringVar(&f.shot.Colour, "colour", "", cmp.Or(p.ifWeald("colour the plants by `species|light|size|age` (default: species, or size for zoi)"),
		"colour the rows by species, or by a `column` of their tables (default: the model's choice)"))
	flags.StringVar(&f.ground, "ground", picture.Landscape, "paint this `map` on the ground"+p.ifWeald(", such as ground_light")+", or none")
	flags.IntVar(&f.shot.Width, "width", 0, "the picture's width in `pixels` (default 1600, or 900 for an animation)")
	flags.BoolVar(&f.compact, "compact", false, "write a PNG in 256 colours, at about a third of the size")
	flags.IntVar(&f.step, "step", 0, "draw the snapshot of step `N`")
	flags.BoolVar(&f.animate, "animate", false, "draw every snapshot: as a GIF, or if --out ends in .png, as numbered files")
	flags.Float64Var(&f.rate, "rate", 8, "a GIF's `frames` a second")
	flags.StringVarP(&f.out.path, "out", "o", "", "write this `file` (default: a fresh render.png or render.gif in DIR)")
	flags.BoolVar(&f.out.overwrite, "overwrite", false, "replace files that exist")
	for _, pair := range [][2]string{{"extent", "span"}, {"extent", "at"}, {"view", "elevation"}, {"step", "animate"}} {
		cmd.MarkFlagsMutuallyExclusive(pair[:]...)
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error { return f.render(cmd.Context(), args[0]) }
	return cmd
}

// check refuses the flags that make no sense for any run.
func (f *renderFlags) check() error {
	given := f.cmd.Flags().Changed
	if !given("width") {
		if f.shot.Width = 1600; f.animate {
			f.shot.Width = 900
		}
	}
	if _, known := elevations[f.view]; given("view") && !known {
		return fmt.Errorf("--view is %q, but must be above, side or oblique", f.view)
	}
	const longest = 1e9
	for _, r := range []struct {
		flag             string
		value, low, high float64
	}{
		{"span", f.span, 1e-3, longest}, {"depth", f.shot.Depth, 1e-3, longest}, {"below", f.shot.Below, 1e-3, longest},
		{"elevation", f.shot.Elevation, picture.Side, picture.Above}, {"facing", f.shot.Turn, -360, 360},
		{"width", float64(f.shot.Width), narrowestPicture, widestPicture}, {"rate", f.rate, 0.1, 50},
	} {
		if given(r.flag) && !(r.value >= r.low && r.value <= r.high) {
			return fmt.Errorf("--%s is %g, but must be from %g to %g", r.flag, r.value, r.low, r.high)
		}
	}
	switch c, extension := f.extent.values, strings.ToLower(filepath.Ext(f.out.path)); {
	case given("at") && !given("span"):
		return errors.New("--at needs --span, the length of the square around it")
	case c != nil && !(c[2]-c[0] >= 1e-3 && c[3]-c[1] >= 1e-3):
		return errors.New("--extent is x0,y0,x1,y1, so x1 must be above x0 and y1 above y0, by 0.001 or more")
	case f.out.path != "" && extension != ".png" && (!f.animate || extension != ".gif"):
		return fmt.Errorf("--out is %s, but must end in .png, or with --animate in .gif or .png", f.out.path)
	}
	return nil
}

// aim fills in the shot's angles and place, whose defaults depend on the world.
func (f *renderFlags) aim(site picture.Site) picture.Shot {
	shot, world := f.shot, site.Extent
	if elevation, named := elevations[f.view]; named {
		shot.Elevation = elevation
	} else if !f.cmd.Flag("elevation").Changed {
		shot.Elevation = site.Overview(0).Elevation
	}
	if shot.Elevation != picture.Side && shot.Elevation != picture.Above && !f.cmd.Flag("facing").Changed {
		shot.Turn = picture.ObliqueTurn
	}
	x, y := world.Left+world.Width/2, world.Bottom+world.Height/2
	if at := f.at.values; at != nil {
		x, y = at[0], at[1]
	}
	if c := f.extent.values; c != nil {
		shot.Place = engine.Extent{Left: c[0], Bottom: c[1], Width: c[2] - c[0], Height: c[3] - c[1]}
	} else if f.span > 0 {
		shot.Place = engine.Extent{Left: x - f.span/2, Bottom: y - f.span/2, Width: f.span, Height: f.span}
	}
	return shot
}
