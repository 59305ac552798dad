package main

import (
	"os"
	"syscall"
)

func peakBytes(ended *os.ProcessState) float64 {
	return 1024 * float64(ended.SysUsage().(*syscall.Rusage).Maxrss)
}
