package ir

import "slices"

// Rewriter builds a graph again with some nodes replaced, simplifying as it goes.
// It also drops the variables of loops that nothing reads.
type Rewriter struct {
	builder *Builder
	replace func(*Node) *Node
	done    map[*Node]*Node
	read    map[variable]bool
	// places has the new number of each variable that is kept.
	places map[variable]uint32
}

type variable struct {
	body   *Body
	number uint32
}

// NewRewriter prepares to rewrite what some roots need. replace returns nil to keep a node, and may be nil itself.
func (b *Builder) NewRewriter(roots []*Node, replace func(*Node) *Node) *Rewriter {
	r := &Rewriter{builder: b, replace: replace, done: map[*Node]*Node{}, read: map[variable]bool{}, places: map[variable]uint32{}}
	r.findRead(roots)
	return r
}

func (r *Rewriter) findRead(roots []*Node) {
	seen, loops := map[*Node]bool{}, map[*Body]*Node{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		n := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[n] {
			continue
		}
		seen[n] = true
		switch n.Op {
		case After:
			loop := n.Args[0]
			loops[loop.Body] = loop
			pending = append(pending, loop.Args[0], loop.Body.Again, loop.Body.Vars[n.Imm])
		case Carried:
			r.read[variable{n.Body, n.Imm}] = true
			pending = append(pending, loops[n.Body].Starts()[n.Imm], n.Body.Next[n.Imm])
		default:
			pending = append(pending, n.Args...)
		}
	}
}

// Nodes rewrites several nodes.
func (r *Rewriter) Nodes(nodes []*Node) []*Node {
	rewritten := make([]*Node, len(nodes))
	for i, n := range nodes {
		rewritten[i] = r.Node(n)
	}
	return rewritten
}

// Node rewrites one of the roots, or a node that they need.
func (r *Rewriter) Node(n *Node) *Node {
	if r.done[n] == nil && r.replace != nil {
		r.done[n] = r.replace(n)
	}
	if r.done[n] == nil {
		r.done[n] = r.rebuild(n)
	}
	return r.done[n]
}

func (r *Rewriter) rebuild(n *Node) *Node {
	switch {
	case n.Op == Loop:
		return r.loop(n)
	case n.Op == After:
		loop := r.Node(n.Args[0])
		return r.builder.After(loop, int(r.places[variable{n.Args[0].Body, n.Imm}]))
	case n.Op.IsPure() && n.Op != Rotate:
		return r.builder.Do(n.Op, r.Nodes(n.Args)...)
	}
	changed := *n
	changed.Args = r.Nodes(n.Args)
	return r.builder.Node(changed)
}

func (r *Rewriter) loop(n *Node) *Node {
	old, body := n.Body, &Body{Depth: n.Body.Depth}
	var starts, next []*Node
	for i, carried := range old.Vars {
		if v := (variable{old, uint32(i)}); r.read[v] {
			r.places[v] = uint32(len(starts))
			r.done[carried] = r.builder.Carry(body, carried.Type)
			starts, next = append(starts, n.Starts()[i]), append(next, old.Next[i])
		}
	}
	body.Next, body.Again = r.Nodes(next), r.Node(old.Again)
	return r.builder.Loop(body, r.Node(n.Args[0]), r.Nodes(starts))
}
