package cli

import (
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/picture"
)

// pictureOutput is the --plot of a command that reads a stem map.
type pictureOutput struct{ path string }

func addPictureFlag(command *cobra.Command, shows string) *pictureOutput {
	o := &pictureOutput{}
	command.Flags().StringVar(&o.path, "plot", "", "draw "+shows+" in this `file`, a PNG")
	return o
}

// check refuses a name that is not a PNG's, or that another of the command's files has.
func (o *pictureOutput) check(others ...string) error {
	if o.path != "" && !strings.EqualFold(filepath.Ext(o.path), ".png") {
		return fmt.Errorf("--plot is %s, but must name a picture to write, which ends in .png", o.path)
	}
	for _, other := range others {
		if o.path != "" && filepath.Clean(other) == filepath.Clean(o.path) {
			return fmt.Errorf("--plot names %s, as another flag does", o.path)
		}
	}
	return nil
}

// write draws the picture if it was asked for, under the name of the input.
func (o *pictureOutput) write(input string, draw func(name string) *image.RGBA) error {
	if o.path == "" {
		return nil
	}
	if input == "-" {
		input = "standard input"
	}
	return files.WriteAtomically(o.path, func(w io.Writer) error { return picture.WritePNG(w, draw(filepath.Base(input))) })
}
