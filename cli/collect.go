package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// collectEarly suits a heap that is mostly plain numbers, which are cheap to mark and dear to keep twice.
// A small heap may still grow by a few megabytes, or a small world would spend a tenth of its time collecting.
func collectEarly() (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	const leastPercent, mostPercent, slackBytes = 5, 100, 4 << 20
	var lock sync.Mutex
	before, restored := debug.SetGCPercent(mostPercent), false
	var adjust func(struct{})
	adjust = func(struct{}) {
		lock.Lock()
		defer lock.Unlock()
		if restored {
			return
		}
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(min(max(100*slackBytes/(live[0].Value.Uint64()+1), leastPercent), mostPercent)))
		runtime.AddCleanup(new([64]byte), adjust, struct{}{}) // which runs after the next collection
	}
	adjust(struct{}{})
	return func() {
		lock.Lock()
		defer lock.Unlock()
		restored = true
		debug.SetGCPercent(before)
	}
}
