//go:build unix

package gis

import "syscall"

// detached keeps Ctrl-C from GDAL, so that a run can finish its file and then save itself.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
