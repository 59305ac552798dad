package bulk

import "unsafe"

// Make is like make, for a slice that is about to be filled. On Linux a large one gets huge pages, which
// spare it most of its page faults. Those can take longer than the work that fills it.
func Make[T any](length int) []T {
	const worthIt = 8 << 20
	values := make([]T, length)
	if size := length * int(unsafe.Sizeof(values[0])); size >= worthIt {
		askForHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}

// Resize returns a slice of some length, in the memory of the given one if that has room. Its values are left to the caller.
func Resize[T any](values []T, length int) []T {
	if length > cap(values) {
		return Make[T](length + min(cap(values), length)/4)[:length] // one that has grown is likely to grow again
	}
	return values[:length]
}
