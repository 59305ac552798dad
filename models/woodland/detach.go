package woodland

import "github.com/weald-sim/weald/models/keys"

// detached copies settings, so that a caller can change its own for the next run.
func detached[T Config | Event](settings T) T { return keys.Clone(settings) }
