package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	mostInLegend = 18
	legendRow    = 14
	// fontSlack leaves room for the wider typeface that a reader may have in place of ours.
	fontSlack = 1.18
)

// legend flows in rows under a chart, so that no label takes width from it.
type legend struct {
	width   vg.Length
	entries []legendEntry
	// next is where the following entry would go, across and down.
	next vg.Point
}

type legendEntry struct {
	plot.Legend
	at vg.Point
}

func (l *legend) add(label string, thumbnails []plot.Thumbnailer) {
	switch {
	case len(l.entries) > mostInLegend:
		return
	case len(l.entries) == mostInLegend:
		label, thumbnails = "and more", nil
	}
	entry := plot.NewLegend()
	entry.Top, entry.Left, entry.ThumbnailWidth = true, true, 18
	setType(&entry.TextStyle, 9.5)
	label = shorten(label, 64)
	entry.Add(label, thumbnails...)
	width := entry.ThumbnailWidth + fontSlack*entry.TextStyle.Width(label) + 12
	if l.next.X > 0 && l.next.X+width > l.width {
		l.next = vg.Point{Y: l.next.Y + legendRow}
	}
	l.entries = append(l.entries, legendEntry{entry, l.next})
	l.next.X += width
}

func (l *legend) height() vg.Length {
	if l.entries == nil {
		return 0
	}
	return l.next.Y + legendRow + 4
}

// draw fills the foot of a canvas.
func (l *legend) draw(canvas draw.Canvas) {
	for _, entry := range l.entries {
		entry.Draw(draw.Crop(canvas, entry.at.X+4, 0, 0, l.height()-4-entry.at.Y-canvas.Size().Y))
	}
}
