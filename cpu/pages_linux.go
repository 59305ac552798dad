package cpu

import (
	"syscall"
	"unsafe"
)

// mapPages returns zeroed memory from outside Go's heap, and what frees it; or
// nil if the heap is the better place. Huge pages spare a large column most of its
// page faults and address translations, and one that has grown frees its old memory at once.
func mapPages(size int) (memory []byte, free func()) {
	const hugePage = 2 << 20
	if size < hugePage {
		return nil, nil
	}
	whole, err := syscall.Mmap(-1, 0, size+hugePage, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return nil, nil
	}
	toPage := -int(uintptr(unsafe.Pointer(&whole[0]))) & (hugePage - 1)
	memory = whole[toPage:][:size]
	// A last page that the column does not fill would waste a megabyte on average. It is advice, which a kernel may refuse.
	_ = syscall.Madvise(memory[:size&^(hugePage-1)], syscall.MADV_HUGEPAGE)
	return memory, func() { _ = syscall.Munmap(whole) }
}
