package ir

import (
	"fmt"
	"os"
	"strconv"
)

// String returns the node's name in generated source.
func (n *Node) String() string { return "v" + strconv.Itoa(n.ID) }

// Syntax spells operations in a language. In a pattern, $0, $1 and $2 stand for
// the arguments, $imm for the immediate, $slot for the slot of the node's
// binding, and $low and $high for those of the IDs.
type Syntax map[Op]string

// Spell returns the expression for a node.
func (s Syntax) Spell(k *Kernel, n *Node) string {
	low, high := k.IDBuffers()
	slot := k.Buffer(n.Ref)
	if n.Op == Uniform {
		slot = k.Uniform(n.Ref)
	}
	values := map[string]any{"imm": n.Imm, "slot": slot, "low": low, "high": high}
	for i, arg := range n.Args {
		values[strconv.Itoa(i)] = arg
	}
	return os.Expand(s[n.Op], func(name string) string { return fmt.Sprint(values[name]) })
}
