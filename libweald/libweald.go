// Package libweald makes a C library of some models. weald.h and weald_bmi.h declare its functions, and docs/hosts.md describes them.
//
// A main package offers the models, and is built with go build -buildmode=c-shared:
//
//	func init() { libweald.Offer(mine.Model) }
//	func main() {}
package libweald

import (
	"github.com/weald-sim/weald/libweald/internal/host"
	"github.com/weald-sim/weald/models"
)

var library host.Library

// Offer gives the library its models, in place of Weald's own. Call it from an init function, since a library's main is never run.
func Offer(definitions ...models.Definition) { library.Models = definitions }
