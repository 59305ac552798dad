package main

import "math"

// The same models as loops in plain Go, written with the care that a modeller would take.

// diffusePlainly goes line by line, so that the inner loop has no edges and no checks of bounds.
func diffusePlainly(to, from []float32, side int, rate float32) {
	line := func(cells []float32, row int) []float32 { return cells[(row+side)%side*side:][:side] }
	for row := range side {
		south, here, north, next := line(from, row-1), line(from, row), line(from, row+1), line(to, row)
		for _, i := range [...]int{0, side - 1} {
			next[i] = here[i] + rate*(here[(i+side-1)%side]+here[(i+1)%side]+south[i]+north[i]-4*here[i])
		}
		diffuseInside(next[1:side-1], here[1:], here, here[2:], south[1:], north[1:], rate)
	}
}

//go:noinline
func diffuseInside(next, here, west, east, south, north []float32, rate float32) {
	n := len(next)
	here, west, east, south, north = here[:n], west[:n], east[:n], south[:n], north[:n]
	for i, value := range here {
		next[i] = value + rate*(west[i]+east[i]+south[i]+north[i]-4*value)
	}
}

// plainTree is a tree with its place in metres.
type plainTree struct {
	tree
	x, y float32
}

// box returns the cells, of a square closed world, whose centres may be within a radius of a coordinate.
func box(at, radius, cell float32, side int) (first, last int) {
	return max(int((at-radius)/cell), 0), min(int((at+radius)/cell), side-1)
}

func fieldPlainly(trees []plainTree, field []float32, side int, cell float32) {
	clear(field)
	for _, feeling := range []bool{false, true} {
		for i := range trees {
			t := &trees[i]
			left, right := box(t.x, t.Zone, cell, side)
			bottom, top := box(t.y, t.Zone, cell, side)
			decay, felt := logOfATenth/(t.Zone-t.Stem), float32(0)
			for row := bottom; row <= top; row++ {
				north, line := (float32(row)+0.5)*cell-t.y, field[row*side:][:side]
				for column := left; column <= right; column++ {
					east := (float32(column)+0.5)*cell - t.x
					squared := east*east + north*north
					if squared > t.Zone*t.Zone {
						continue
					}
					strength := float32(math.Exp(float64(decay * max(float32(math.Sqrt(float64(squared)))-t.Stem, 0))))
					if feeling {
						felt += line[column] - strength
					} else {
						line[column] += strength
					}
				}
			}
			t.Felt = felt
		}
	}
}

// canopyPlainly keeps each column's voxels together, and visits only those that a crown fills.
func canopyPlainly(trees []plainTree, leaves, light [][layers]float32, side int, cell float32) {
	clear(leaves)
	crowns(trees, side, cell, func(_ *plainTree, column, lowest, end int) {
		for layer := lowest; layer < end; layer++ {
			leaves[column][layer] += density * thickness
		}
	})
	for column := range leaves {
		left := float32(1)
		for layer := layers - 1; layer >= 0; layer-- {
			light[column][layer] = left
			if area := leaves[column][layer]; area > 0 {
				left *= float32(math.Exp(float64(-extinction * area)))
			}
		}
	}
	crowns(trees, side, cell, func(t *plainTree, column, lowest, end int) {
		for layer := lowest; layer < end; layer++ {
			t.Felt += light[column][layer]
		}
	})
}

func crowns(trees []plainTree, side int, cell float32, visit func(t *plainTree, column, lowest, end int)) {
	for i := range trees {
		t := &trees[i]
		left, right := box(t.x, t.Crown, cell, side)
		bottom, top := box(t.y, t.Crown, cell, side)
		t.Felt = 0
		perSquare, middle := 1/(t.Crown*t.Crown), 0.75*t.Height/thickness+0.5
		for row := bottom; row <= top; row++ {
			for column := left; column <= right; column++ {
				east, north := (float32(column)+0.5)*cell-t.x, (float32(row)+0.5)*cell-t.y
				if room := 1 - (east*east+north*north)*perSquare; room >= 0 {
					half := 0.25 * t.Height / thickness * float32(math.Sqrt(float64(room)))
					visit(t, row*side+column, int(middle-half), min(int(middle+half), layers))
				}
			}
		}
	}
}
