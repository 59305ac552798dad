package libweald

/*
#cgo CFLAGS: -std=gnu11 -Wall
#cgo linux LDFLAGS: -lm
#include <stdlib.h>
#include "call.h"
*/
import "C"

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/weald-sim/weald/libweald/internal/host"
)

// serve runs a host's call, and turns its error or its panic into a status.
func serve(call func(ctx context.Context) error) C.int {
	ctx := &polling{started: time.Now()}
	ctx.Context, ctx.cancel = context.WithCancel(context.Background())
	defer ctx.cancel()
	err := host.Guard(func() error { return call(ctx) })
	if err == nil {
		return C.WEALD_OK
	}
	status := C.int(C.WEALD_FAILED)
	if ctx.Context.Err() != nil {
		err, status = errors.New("it was interrupted"), C.WEALD_INTERRUPTED
	}
	cause := C.CString(err.Error())
	defer C.free(unsafe.Pointer(cause))
	C.weald_fail(cause)
	return status
}

// use serves a call on a handle.
func use(handle C.weald_handle, call func(ctx context.Context, s *host.Session) error) C.int {
	return serve(func(ctx context.Context) error {
		return library.Use(host.Handle(handle), func(s *host.Session) error { return call(ctx, s) })
	})
}

// polling is a context that asks the host whether to stop when it is itself asked, so that a call needs no second thread.
type polling struct {
	context.Context
	cancel  context.CancelFunc
	started time.Time
	// asked is how long after the start that last happened.
	asked atomic.Int64
}

func (p *polling) Err() error {
	const interval = 20 * time.Millisecond
	if now := int64(time.Since(p.started)); now-p.asked.Load() > int64(interval) && p.Context.Err() == nil {
		p.asked.Store(now)
		if C.weald_poll() != 0 {
			p.cancel()
		}
	}
	return p.Context.Err()
}
