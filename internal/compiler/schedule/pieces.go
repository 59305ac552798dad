package schedule

import (
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// piece is a single node, or nodes that are skipped together.
type piece struct{ nodes []*ir.Node }

// cut divides nodes into pieces that can be put in order. The nodes under one
// condition stay together, unless some need a value that comes of the others outside the branch.
func (s *scheduler) cut(nodes []*ir.Node, shared int) map[*ir.Node]*piece {
	c := &cutter{waiting: map[*ir.Node]int{}, later: map[*ir.Node][]*ir.Node{}, branch: map[*ir.Node]Condition{}, pieces: map[*ir.Node]*piece{}}
	var branches []Condition
	members := map[Condition][]*ir.Node{}
	for _, n := range nodes {
		c.waiting[n] = 0
		if guards := s.guards[n]; len(guards) > shared {
			if c.branch[n] = guards[shared]; members[guards[shared]] == nil {
				branches = append(branches, guards[shared])
			}
			members[guards[shared]] = append(members[guards[shared]], n)
		}
	}
	for _, n := range nodes {
		for _, earlier := range s.before(n) {
			if _, here := c.waiting[earlier]; here {
				c.waiting[n]++
				c.later[earlier] = append(c.later[earlier], n)
			}
		}
	}
	for _, n := range nodes {
		c.placeIfReady(n)
	}

	for len(branches) > 0 {
		var best []*ir.Node
		for _, branch := range branches {
			ready := c.ready(members[branch])
			if len(ready) == len(members[branch]) {
				best = ready
				break
			}
			if best == nil {
				best = ready
			}
		}
		branch := c.branch[best[0]]
		c.place(best...)
		members[branch] = slices.DeleteFunc(members[branch], func(n *ir.Node) bool { return c.pieces[n] != nil })
		branches = slices.DeleteFunc(branches, func(b Condition) bool { return len(members[b]) == 0 })
	}
	return c.pieces
}

type cutter struct {
	// waiting counts the nodes that must come before each and have no piece yet, and later lists the reverse.
	waiting map[*ir.Node]int
	later   map[*ir.Node][]*ir.Node
	branch  map[*ir.Node]Condition
	pieces  map[*ir.Node]*piece
}

func (c *cutter) place(nodes ...*ir.Node) {
	p := &piece{nodes: nodes}
	for _, n := range nodes {
		c.pieces[n] = p
	}
	for _, n := range nodes {
		for _, next := range c.later[n] {
			c.waiting[next]--
			c.placeIfReady(next)
		}
	}
}

func (c *cutter) placeIfReady(n *ir.Node) {
	if _, guarded := c.branch[n]; !guarded && c.waiting[n] == 0 && c.pieces[n] == nil {
		c.place(n)
	}
}

// ready returns those of a branch's nodes that wait for nothing outside it, in their order.
func (c *cutter) ready(members []*ir.Node) []*ir.Node {
	freed, isReady := map[*ir.Node]int{}, map[*ir.Node]bool{}
	var try func(*ir.Node)
	try = func(n *ir.Node) {
		if isReady[n] || freed[n] < c.waiting[n] || c.branch[n] != c.branch[members[0]] {
			return
		}
		isReady[n] = true
		for _, next := range c.later[n] {
			freed[next]++
			try(next)
		}
	}
	for _, n := range members {
		try(n)
	}
	if len(isReady) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(members), func(n *ir.Node) bool { return !isReady[n] })
}
