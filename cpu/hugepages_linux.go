package cpu

import (
	"os"
	"syscall"
	"unsafe"
)

// preferHugePages spares large columns most of their page faults and address translations.
func preferHugePages(memory []byte) {
	const hugePage = 2 << 20
	if len(memory) >= hugePage {
		toPage := -int(uintptr(unsafe.Pointer(&memory[0]))) & (os.Getpagesize() - 1)
		_ = syscall.Madvise(memory[toPage:], syscall.MADV_HUGEPAGE) // advice, which a kernel may refuse
	}
}
