package cli

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/gif"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/internal/run"
)

func (f *renderFlags) render(ctx context.Context, path string) error {
	if err := f.check(); err != nil {
		return err
	}
	states, err := f.choose(ctx, path)
	if err != nil {
		return err
	}
	if f.out.path == "" {
		f.out.path = freshName(filepath.Join(filepath.Dir(states[0].Path), "render"), f.extension())
	}
	names := map[int]string{}
	for _, state := range states {
		if names[state.Step] = f.out.path; f.animate && f.extension() == ".png" {
			names[state.Step] = fmt.Sprintf("%s-%06d.png", strings.TrimSuffix(f.out.path, filepath.Ext(f.out.path)), state.Step)
		}
	}
	if err := f.out.checkUnused(slices.Sorted(maps.Values(names))...); err != nil {
		return err
	}

	animation, bar := &gif.GIF{}, progressBar(f.cmd.ErrOrStderr(), len(states), "frames")
	figure := func(i int) (picture.Figure, error) { return f.figure(ctx, states[i]) }
	err = picture.Animate(len(states), figure, func(i int, figure picture.Figure) error {
		defer bar.Add(1) //nolint:errcheck // a terminal that fails is no reason to stop
		drawn, err := figure.DrawWhile(ctx)
		if err != nil {
			return err
		}
		if f.extension() == ".png" {
			return f.writePNG(names[states[i].Step], drawn)
		}
		frame := picture.Paletted(drawn)
		if len(states)*len(frame.Pix) > mostGIFPixels {
			return fmt.Errorf("%d frames of this size are too many for a GIF: lower --width, or give --out a name that ends in .png", len(states))
		}
		animation.Image, animation.Delay = append(animation.Image, frame), append(animation.Delay, int(math.Round(100/f.rate)))
		return nil
	})
	if err == nil && animation.Image != nil {
		animation.Delay[len(states)-1] += 150 // a pause before it starts again
		err = files.WriteAtomically(f.out.path, func(w io.Writer) error { return gif.EncodeAll(w, animation) })
	}
	if _ = bar.Clear(); err == nil {
		f.cmd.PrintErrln("Wrote", strings.Join(slices.Compact([]string{names[states[0].Step], names[states[len(states)-1].Step]}), " to "))
	}
	return err
}

func (f *renderFlags) writePNG(path string, drawn *image.RGBA) error {
	return files.WriteAtomically(path, func(w io.Writer) error {
		if f.compact {
			return picture.WritePNG(w, picture.Paletted(drawn))
		}
		return picture.WritePNG(w, drawn)
	})
}

func (f *renderFlags) extension() string {
	if f.animate {
		return strings.ToLower(cmp.Or(filepath.Ext(f.out.path), ".gif"))
	}
	return ".png"
}

// choose returns the states to draw.
func (f *renderFlags) choose(ctx context.Context, path string) ([]run.State, error) {
	states, err := run.States(ctx, path)
	switch {
	case err != nil:
		return nil, err
	case f.animate && len(states) < 2:
		return nil, fmt.Errorf("%s has only step %d, so there is nothing to animate: run it with --set output.snapshot_every=N", path, states[0].Step)
	case f.animate:
		return states, nil
	case !f.cmd.Flag("step").Changed:
		return states[len(states)-1:], nil
	}
	i, found := slices.BinarySearchFunc(states, f.step, func(s run.State, step int) int { return cmp.Compare(s.Step, step) })
	if !found {
		nearest := slices.Compact([]int{states[max(i-1, 0)].Step, states[min(i, len(states)-1)].Step})
		return nil, fmt.Errorf("%s has no snapshot of step %d, only of others such as %s", path, f.step, strings.Trim(strings.ReplaceAll(fmt.Sprint(nearest), " ", " and "), "[]"))
	}
	return states[i : i+1], nil
}

func (f *renderFlags) figure(ctx context.Context, state run.State) (picture.Figure, error) {
	model, name, err := state.Open(ctx, f.models, engine.Hardware{Backend: engine.CPU})
	if err != nil {
		return picture.Figure{}, err
	}
	defer model.Close()
	subject, err := picture.SubjectOf(model, name, f.ground)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return picture.Figure{}, err
	}
	return subject.Figure(f.aim(subject.Site()))
}
