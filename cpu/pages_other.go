//go:build !linux

package cpu

// mapPages leaves all memory to Go's heap.
func mapPages(int) (memory []byte, free func()) { return nil, nil }
