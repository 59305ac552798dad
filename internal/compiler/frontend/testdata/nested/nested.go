package nested

import "github.com/weald-sim/weald/kernels"

type Tree struct {
	kernels.Row
	Count int32
	Parts [4]int32
}

//weald:each
func returnsFromWithin(t *Tree, list []int32) {
	for _, a := range list {
		for _, b := range list {
			if t.Count++; a+b == t.Parts[0] {
				return
			}
		}
	}
}

//weald:each
func sixDeep(t *Tree) {
	for a := range t.Count {
		for b := range t.Count {
			for c := range t.Count {
				for d := range t.Count {
					for e := range t.Count {
						for f := range t.Count {
							t.Parts[f&3] += a + b + c + d + e
						}
					}
				}
			}
		}
	}
}
