package ir

import (
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// Level is the depth of the loop in which a value changes.
type Level int

// The levels of the CPU's loops.
const (
	// PerCall values are the same for all rows.
	PerCall Level = iota
	// PerJob values belong to a Near's block of rows, or to a Cover's disc.
	PerJob
	// PerRun values belong to a Near's run of candidates, or to a Cover's line of points.
	PerRun
	// PerVisit values change every time. So does all that is not PerCall in a Map.
	PerVisit
)

// Seal numbers the buffers and uniforms that the kernel turned out to need.
func (k *Kernel) Seal() {
	add := func(to *[]contract.Binding, refs ...contract.Binding) {
		for _, ref := range refs {
			if !slices.Contains(*to, ref) {
				*to = append(*to, ref)
			}
		}
	}
	for _, n := range Order(k.Roots(), nil) {
		switch n.Op {
		case Uniform:
			add(&k.Uniforms, n.Ref)
		case Load, Other, Gather, Lookup:
			add(&k.Buffers, n.Ref)
		case Precedes:
			add(&k.Buffers, idColumns[:]...)
		}
	}
	for _, store := range k.Stores {
		add(&k.Buffers, store.To)
	}
}

var idColumns = [2]contract.Binding{
	{From: contract.FromColumn, Word: contract.IDLow},
	{From: contract.FromColumn, Word: contract.IDHigh},
}

// Buffer returns the slot of a buffer.
func (k *Kernel) Buffer(ref contract.Binding) int { return slices.Index(k.Buffers, ref) }

// Uniform returns the slot of a uniform.
func (k *Kernel) Uniform(ref contract.Binding) int { return slices.Index(k.Uniforms, ref) }

// IDBuffers returns the slots that Precedes reads.
func (k *Kernel) IDBuffers() (low, high int) { return k.Buffer(idColumns[0]), k.Buffer(idColumns[1]) }

// VisitRoots returns the values that a visit has to work out, guard first.
func (k *Kernel) VisitRoots() []*Node {
	if k.Shape == contract.MapShape {
		return nil
	}
	roots := slices.Concat([]*Node{k.Guard}, Values(k.Visit), k.Tallies)
	if k.Shape == contract.CoverShape && k.Fault != nil {
		roots = append(roots, k.Fault)
	}
	return roots
}

// EndRoots returns the values that are needed when a row is done.
func (k *Kernel) EndRoots() []*Node {
	var roots []*Node
	for _, store := range k.Stores {
		roots = append(roots, store.Value)
	}
	if k.Shape != contract.CoverShape && k.Fault != nil {
		roots = append(roots, k.Fault)
	}
	return roots
}

// Roots returns all the values that the loop itself uses.
func (k *Kernel) Roots() []*Node {
	roots := slices.Concat(k.VisitRoots(), Values(k.Settle), k.EndRoots())
	if k.Live != nil {
		roots = append(roots, k.Live)
	}
	return roots
}

// Values returns what the assignments assign.
func Values(assigns []Assign) []*Node {
	values := make([]*Node, len(assigns))
	for i, assign := range assigns {
		values[i] = assign.Value
	}
	return values
}

// Order returns the nodes that the roots need, each after its arguments,
// leaving out those that are already known.
func Order(roots []*Node, known func(*Node) bool) []*Node {
	var order []*Node
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if seen[n] || known != nil && known(n) {
			return
		}
		seen[n] = true
		for _, arg := range n.Args {
			visit(arg)
		}
		order = append(order, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// Hoisting says which values can be worked out ahead of the innermost loop.
type Hoisting struct {
	// At lists the nodes of each outer level, each after its arguments.
	At     [PerVisit][]*Node
	levels map[*Node]Level
}

// Hoist gives each of the kernel's nodes the outermost level that it can have.
func (k *Kernel) Hoist() Hoisting {
	h := Hoisting{levels: map[*Node]Level{}}
	for _, n := range Order(k.Roots(), nil) {
		level := ownLevel(k.Shape, n.Op)
		for _, arg := range n.Args {
			level = max(level, h.levels[arg])
		}
		h.levels[n] = level
		if level < PerVisit {
			h.At[level] = append(h.At[level], n)
		}
	}
	return h
}

// Level returns a node's level. That of a node made since is PerVisit.
func (h Hoisting) Level(n *Node) Level {
	if level, known := h.levels[n]; known {
		return level
	}
	return PerVisit
}

// Hoisted reports whether a node is worked out ahead of the innermost loop.
func (h Hoisting) Hoisted(n *Node) bool { return h.Level(n) < PerVisit }

var leafLevels = map[contract.Shape]map[Op]Level{
	contract.MapShape: {Index: PerVisit, Load: PerVisit},
	contract.NearShape: {
		Index: PerJob, End: PerJob, Load: PerJob, ShiftX: PerRun, ShiftY: PerRun,
		Other: PerVisit, OtherIndex: PerVisit, Var: PerVisit, Visits: PerVisit,
	},
	contract.CoverShape: {
		Other: PerJob, OtherIndex: PerJob, ShiftX: PerJob, ShiftY: PerJob,
		PointY: PerRun, PointX: PerVisit, Var: PerVisit,
	},
}

func ownLevel(shape contract.Shape, op Op) Level { return leafLevels[shape][op] }

// VisitOrder returns the nodes of a visit: those that decide its guard, and the rest.
func (k *Kernel) VisitOrder(h Hoisting) (guard, rest []*Node) {
	all := Order(k.VisitRoots(), h.Hoisted)
	split := slices.Index(all, k.Guard) + 1
	return all[:split], all[split:]
}
