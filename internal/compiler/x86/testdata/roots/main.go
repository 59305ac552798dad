// Roots compares two functions that the test has assembled, each of which replaces numbers by their roots.
package main

import (
	"log"
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

func divide(*contract.Call)
func multiply(*contract.Call)

const lanes, rows = 16, 4096

func main() {
	call := &contract.Call{Scratch: make([]uint32, scratch*lanes), To: rows, Turns: rows / lanes}
	for lane := range uint32(lanes) {
		call.Vectors = append(call.Vectors, lane)
	}
	for _, constant := range constants {
		call.Vectors = append(call.Vectors, slices.Repeat([]uint32{constant}, lanes)...)
	}
	var numbers, want, got [rows]uint32
	compare := func() {
		want, got = numbers, numbers
		call.Buffers = [][]uint32{want[:]}
		divide(call)
		call.Buffers = [][]uint32{got[:]}
		multiply(call)
		for i, x := range &numbers {
			if isNaN := func(bits uint32) bool { return bits<<1 > 0xff<<24 }; got[i] != want[i] && !(isNaN(got[i]) && isNaN(want[i])) {
				log.Fatalf("the root of %#x is %#x, but by multiplication %#x", x, want[i], got[i])
			}
		}
	}

	// These are the ends of each binade, with the zeros and infinities.
	for i := range uint32(rows) {
		numbers[i] = i/8<<23 + i%8 - 4
	}
	if compare(); want[8*129+4] != math.Float32bits(2) {
		log.Fatal("the root of 4 is not 2")
	}
	for first := 0; first < 1<<32; first += rows * stride {
		for i := range numbers {
			numbers[i] = uint32(first + i*stride)
		}
		compare()
	}
}
