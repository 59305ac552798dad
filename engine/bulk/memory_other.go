//go:build !linux

package bulk

func askForHugePages([]byte) {}
