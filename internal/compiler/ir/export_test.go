package ir

// Claims returns what the builder takes to be true of a float.
func (n *Node) Claims() (low, high float32, isNumber, isCanonical bool) {
	return n.facts.low, n.facts.high, n.facts.isNumber, n.facts.isCanonical
}
