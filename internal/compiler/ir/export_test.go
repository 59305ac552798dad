package ir

// Claims returns what the builder takes to be true of a float.
func (n *Node) Claims() (isNumber, isBounded, isNotNegative, isCanonical bool) {
	return n.has(notNaN), n.has(notInfinite), n.has(notNegative), n.has(canonical)
}
