//go:build !unix

package gis

import "syscall"

func detached() *syscall.SysProcAttr { return nil }
