package hoist

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/schedule"
	"github.com/weald-sim/weald/kernels/contract"
)

// Shared leaves to the host all that depends on uniforms alone, and gives the kernel's buffers and uniforms their slots.
func Shared(k *ir.Kernel) {
	share := func(value *ir.Node) int {
		if !slices.Contains(k.Share, value) {
			k.Share = append(k.Share, value)
		}
		return slices.Index(k.Share, value)
	}
	isUniform := ir.Vary(k.Roots()).Only(0)
	needs := needsOf(k, isUniform)
	words := map[*ir.Node]*ir.Node{}
	// Conditions are joined in the kernel, so that the scheduler sees which imply which.
	isShared := func(n *ir.Node) bool { return isUniform(n) && (n.Op < ir.Both || n.Op > ir.Not) }
	for _, n := range ir.Frontier(k.Roots(), isShared) {
		if n.Op != ir.Const {
			words[n] = k.Node(ir.Node{Op: ir.Shared, Type: n.Type, Imm: uint32(share(n))})
		}
	}
	*k = *k.Rewritten(k.NewRewriter(k.Roots(), func(n *ir.Node) *ir.Node { return words[n] }))

	for _, n := range ir.All(k.Roots(), nil) {
		if !n.Op.UsesBuffer() || slices.Contains(k.Buffers, n.Ref) {
			continue
		}
		k.Buffers, k.Needs = append(k.Buffers, n.Ref), append(k.Needs, 0)
		if need := needs[n.Ref]; !need.Is(1) {
			k.Needs[len(k.Needs)-1] = share(need) + 1
		}
	}
	k.Share = k.NewRewriter(k.Share, nil).Nodes(k.Share)
	for _, n := range ir.All(k.Share, nil) {
		if n.Op == ir.Uniform {
			k.Uniforms = append(k.Uniforms, n.Ref)
		}
	}
}

// needsOf returns, for each buffer, a uniform condition without which the kernel leaves it alone.
// The engine then keeps a blank column blank. Only a table's own columns are worth the trouble.
func needsOf(k *ir.Kernel, isUniform func(*ir.Node) bool) map[contract.Binding]*ir.Node {
	nodes := ir.Order(k.Roots(), nil)
	demand, needs := schedule.NewDemand(k.Roots(), nodes), map[contract.Binding]*ir.Node{}
	note := func(ref contract.Binding, need *ir.Node) {
		if earlier := needs[ref]; earlier != nil {
			need = k.Do(ir.Either, earlier, need)
		}
		needs[ref] = need
	}
	for _, n := range nodes {
		users := []*ir.Node{n}
		if n.Op == ir.Loop {
			users = ir.All(n.Body.Roots(), n.Body.Outside)
		}
		for _, user := range users {
			switch from := user.Ref.From; {
			case !user.Op.UsesBuffer():
			case from == contract.FromColumn || from == contract.FromFresh || from == contract.FromDerived:
				note(user.Ref, uniformPart(k.Builder, demand.Of(n), isUniform))
			default:
				note(user.Ref, k.Bool(true))
			}
		}
	}
	for ref, zero := range k.Zeros {
		needs[ref] = k.Do(ir.Not, zero)
	}
	return needs
}
