package chart

import (
	"image/color"
	"math"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// apply gives an axis its look, and widens its range by a fraction at each end.
func (a Axis) apply(axis *plot.Axis, room float64) {
	axis.Label.Text, axis.Label.Padding, axis.Padding = a.Label, 5, 0
	setType(&axis.Label.TextStyle, 10.5)
	setType(&axis.Tick.Label, 9.5)
	axis.Color, axis.Tick.Color, axis.Tick.Length = color.Gray{110}, color.Gray{110}, 4
	axis.Tick.Marker = plot.TickerFunc(a.Ticks)
	if axis.Min > axis.Max {
		axis.Min, axis.Max = 1, 1 // there are no points
	}
	switch {
	case len(a.Names) > 0:
		axis.Min, axis.Max = -0.5, float64(len(a.Names))-0.5
	case a.Log:
		factor := max(math.Pow(axis.Max/axis.Min, room), 1.1)
		axis.Scale, axis.Min, axis.Max = plot.LogScale{}, axis.Min/factor, axis.Max*factor
	default:
		if a.FromZero {
			axis.Min, axis.Max = min(axis.Min, 0), max(axis.Max, 0)
		}
		pad := room * (axis.Max - axis.Min)
		if pad <= 1e-7*math.Abs(axis.Max) {
			pad = math.Abs(axis.Max) / 10
		}
		if pad == 0 {
			pad = 1
		}
		if axis.Max += pad; axis.Min != 0 {
			axis.Min -= pad
		}
	}
}

// slantIfCrowded turns the labels of a level axis if they might run into each other.
func (a Axis) slantIfCrowded(axis *plot.Axis, length vg.Length) {
	ticks := a.Ticks(axis.Min, axis.Max)
	for i := 1; i < len(ticks); i++ {
		gap := length * vg.Length(axis.Norm(ticks[i].Value)-axis.Norm(ticks[i-1].Value))
		if style := &axis.Tick.Label; fontSlack*(style.Width(ticks[i].Label)+style.Width(ticks[i-1].Label))/2+3 > gap {
			style.Rotation, style.XAlign, style.YAlign = math.Pi/5, text.XRight, text.YTop
			return
		}
	}
}

// Ticks returns a few round values from low to high, with their labels.
func (a Axis) Ticks(low, high float64) (ticks []plot.Tick) {
	const aboutTicks = 6
	add := func(value float64) {
		if slack := 1e-7 * math.Abs(value); value >= low-slack && value <= high+slack {
			ticks = append(ticks, plot.Tick{Value: value, Label: Number(value)})
		}
	}
	switch {
	case len(a.Names) > 0:
		for i, name := range a.Names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: Shorten(name)})
		}
	case !(high-low > 1e-6*math.Abs(high)):
		add(low)
	case a.Log && high > 8*low:
		decades := math.Log10(high / low)
		stride := math.Ceil(decades / (aboutTicks + 1))
		for power := stride * math.Floor(math.Log10(low)/stride); power <= math.Log10(high)+1e-7; power += stride {
			add(math.Pow10(int(power)))
			if decades < 2.5 {
				add(2 * math.Pow10(int(power)))
				add(5 * math.Pow10(int(power)))
			}
		}
	default:
		stride := RoundDown(2 * (high - low) / (aboutTicks - 1))
		for i := math.Floor(low / stride); i <= math.Ceil(high/stride); i++ {
			add(i * stride)
		}
	}
	return ticks
}

// RoundDown returns the greatest of 1, 2 and 5 times a power of ten that does not exceed a positive number.
func RoundDown(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, factor := range []float64{5, 2} {
		if power*factor <= x {
			return power * factor
		}
	}
	return power
}

var british = message.NewPrinter(language.BritishEnglish)

// Number returns a value to at most seven figures, or a whole one in full, with commas between its thousands.
func Number(value float64) string {
	switch size := math.Abs(value); {
	case size == 0:
		return "0"
	case size < 1e-4 || size >= 1e10:
		return strconv.FormatFloat(value, 'g', 7, 64)
	default:
		return british.Sprint(number.Decimal(value, number.MaxFractionDigits(max(0, 6-int(math.Floor(math.Log10(size)))))))
	}
}

// Rounded is [Number] to some significant figures, or to a whole number if that has more. NaN is a dash.
func Rounded(value float64, figures int) string {
	if math.IsNaN(value) {
		return "–"
	}
	scale := math.Pow10(max(0, figures-1-int(math.Floor(math.Log10(math.Abs(value)+1e-30)))))
	return Number(math.Round(value*scale) / scale)
}

// Counted returns a number of things, such as "1 stem" or "2,000 stems".
func Counted(count int, thing string) string {
	if count != 1 {
		thing += "s"
	}
	return Number(float64(count)) + " " + thing
}
