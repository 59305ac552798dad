package cli

import (
	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/stand"
)

// outlineFlags give the edges of a plot that is not a rectangle.
type outlineFlags struct {
	circle      numberList
	path, layer string
}

// addOutlineFlags comes after addPlotFlags.
func addOutlineFlags(command *cobra.Command) *outlineFlags {
	f, flags := &outlineFlags{circle: numberList{form: "x,y,r"}}, command.Flags()
	flags.Var(&f.circle, "circle", "the centre and the radius of a round plot")
	flags.StringVar(&f.path, "outline", "", "the plot's edge, a `file` with the x and y of its corners in order, or a GIS file with a polygon")
	flags.StringVar(&f.layer, "outline-layer", "", "the `name` of that file's layer or sheet")
	command.MarkFlagsMutuallyExclusive("extent", "circle", "outline")
	return f
}

// outline returns nil if no flag gives one.
func (f *outlineFlags) outline(command *cobra.Command, stems *files.StemMap) (stand.Outline, error) {
	if c := f.circle.values; c != nil {
		return stand.Circle(c[0], c[1], c[2])
	}
	if f.path == "" {
		return nil, nil
	}
	outline, note, err := stems.LoadOutline(f.path, f.layer)
	if err == nil {
		printNotes(command, note)
	}
	return outline, err
}
