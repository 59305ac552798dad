package ir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// Verify returns the first way in which a kernel breaks the specification, if it does.
func Verify(k *Kernel) error {
	if (k.Guard == nil) != (k.Shape == contract.MapShape) || k.Guard != nil && k.Guard.Type != Bool {
		return fmt.Errorf("kernel %s: a Near or Cover has a guard, which is a condition, and a Map has none", k.Name)
	}
	stages := []struct {
		name    string
		roots   []*Node
		allowed []Op
	}{
		{"visit", k.VisitRoots(), supplied[k.Shape]},
		{"settle", k.Settle, []Op{Var, Visits, Set}},
		{"end", k.End, []Op{Index, Live, Load, Var, Store, Fail}},
		{"share", k.Share, nil},
	}
	for _, stage := range stages {
		for _, n := range All(stage.roots, nil) {
			err := k.verifyNode(n)
			if ownTraits[n.Op]&^WithMemory != 0 && !slices.Contains(stage.allowed, n.Op) {
				err = errors.New("it has no meaning there")
			}
			if n.Depth > 0 && slices.Contains(stage.roots, n) {
				err = errors.New("it uses a loop's variable outside the loop")
			}
			if err != nil {
				return fmt.Errorf("kernel %s, %s: %s: %w", k.Name, stage.name, new(Printer).Line(n), err)
			}
		}
	}
	return nil
}

// supplied lists what a visit can read and do in each shape.
var supplied = map[contract.Shape][]Op{
	contract.NearShape:  {Index, Live, Load, Other, Distinct, ShiftX, ShiftY, Var, Set, AddAt, MaxAt},
	contract.CoverShape: {Live, Load, Other, OtherIndex, DiscRow, ShiftX, ShiftY, PointX, PointY, Var, Set, Tally, TallyMax, Fail},
}

func (k *Kernel) verifyNode(n *Node) error {
	if n.Op == Loop {
		return verifyLoop(n)
	}
	fits := func(letter byte, t Type) bool { return letter == "ifb-"[t] || letter == '*' && t != None }
	want := signatures[n.Op]
	if len(n.Args) != len(want.args) || !fits(want.result[0], n.Type) {
		return fmt.Errorf("it must take (%s) and give %s", want.args, want.result)
	}
	for i, arg := range n.Args {
		if !fits(want.args[i], arg.Type) || n.Op == Select && i > 0 && arg.Type != n.Type {
			return fmt.Errorf("argument %d is of the wrong type", i)
		}
	}
	switch {
	case (n.Op == Var || n.Op == Set) && int(n.Imm) >= k.Vars:
		return errors.New("there is no such variable")
	case (n.Op == AddAt || n.Op == MaxAt) && (n.Args[2].Op != Const || !slices.Contains(k.Banks, Bank{int(n.Imm), int(n.Args[2].Imm)})):
		return errors.New("there is no such bank")
	case n.Op == Shared && (int(n.Imm) >= len(k.Share) || k.Share[n.Imm].Type != n.Type):
		return errors.New("there is no such shared word")
	case n.Op == Store && Vary(n.Args[2:])[n.Args[2]] != 0:
		return errors.New("its last condition must be the same for all rows")
	case n.Op == After && (n.Args[0].Op != Loop || int(n.Imm) >= len(n.Args[0].Body.Vars)):
		return errors.New("there is no such variable of a loop")
	case n.Op.UsesBuffer() && k.Buffers != nil && k.Buffer(n.Ref) < 0:
		return errors.New("its buffer has no slot")
	}
	return nil
}

func verifyLoop(n *Node) error {
	body := n.Body
	if len(body.Next) != len(body.Vars) || len(n.Args) <= len(body.Vars) || n.Args[0].Type != Bool || body.Again.Type != Bool {
		return errors.New("it needs a condition to start and to go on, and a first and next value for each variable")
	}
	for i, carried := range body.Vars {
		if n.Starts()[i].Type != carried.Type || body.Next[i].Type != carried.Type {
			return fmt.Errorf("variable %d changes its type", i)
		}
	}
	for _, inner := range Order(body.Roots(), body.Outside) {
		if inner.Op.IsEffect() || inner.Op == Carried && inner.Body != body {
			return errors.New("its body has an effect, or a variable of a loop that it is not in")
		}
	}
	for _, outer := range Frontier(body.Roots(), body.Outside) {
		if !slices.Contains(n.Args, outer) {
			return errors.New("its body reads a value that is not among its arguments")
		}
	}
	return nil
}
