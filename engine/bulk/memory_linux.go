package bulk

import "syscall"

// askForHugePages gives advice, which a kernel may refuse. Go starts a large slice on a page.
func askForHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
