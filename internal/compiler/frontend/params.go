package frontend

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
)

// use is what a parameter is to its rule.
type use int

const (
	rowUse use = iota
	cellUse
	broodUse
	totalsUse
	paramsUse
	arrayUse
	fieldUse
	// The engine supplies the rest, so passes have no argument for them.
	randUse
	spaceUse
	offsetUse
	foundUse
)

var roles = map[use]contract.Role{
	rowUse: contract.TableRole, broodUse: contract.TableRole, cellUse: contract.FieldRole, fieldUse: contract.FieldRole,
	totalsUse: contract.TotalsRole, paramsUse: contract.ParamsRole, arrayUse: contract.ArrayRole,
}

type param struct {
	*types.Var
	use use
	// arg is its index among the pass's arguments.
	arg     int
	pointer bool
	leaves  []leaf
	// layered says that it is a cell or a field that has layers.
	layered bool
}

// columns returns the range of a row's or cell's words that can be results.
func (p param) columns() (first, end int) {
	switch {
	case p.use == totalsUse:
		return 0, len(p.leaves)
	case p.use == cellUse && !p.layered:
		return 0, 1
	}
	return contract.RowColumns, len(p.leaves)
}

// subjects lists, for each kind, what its first parameters may be.
var subjects = map[contract.Kind]struct {
	uses        [][]use
	description string
	// cellsFrom is where a run of cells may start.
	cellsFrom int
}{
	contract.Each:  {[][]use{{rowUse, cellUse}}, "a row or a kernels.Cell, or several cells", 0},
	contract.Near:  {[][]use{{rowUse}, {rowUse}}, "a row and its neighbour", -1},
	contract.Cover: {[][]use{{rowUse}}, "a row, and perhaps cells", 1},
	contract.Link:  {[][]use{{rowUse}, {rowUse, cellUse}}, "a row, and its owner or a kernels.Cell, or several cells", 1},
	contract.Spawn: {[][]use{{rowUse}, {broodUse}}, "a row and a *kernels.Brood of rows", -1},
	contract.Total: {[][]use{{rowUse, cellUse}, {totalsUse}}, "a row or a kernels.Cell, and a pointer to a struct of totals", -1},
}

func (s *source) classifyParams() {
	kind := s.rule.Kind
	for variable := range s.object.Signature().Params().Variables() {
		s.params = append(s.params, s.classify(variable))
	}
	leading := subjects[kind].uses
	for i := range max(len(leading), len(s.params)) {
		if i < len(s.params) && s.params[i].use == cellUse && i == subjects[kind].cellsFrom+len(s.cells) {
			s.cells, s.rule.Params[s.params[i].arg].Cells = append(s.cells, s.params[i]), true
			continue
		}
		allowed := []use{paramsUse, arrayUse, fieldUse, randUse, spaceUse, foundUse}
		if i < len(leading) {
			allowed = leading[i]
		} else if kind == contract.Near || kind == contract.Cover {
			allowed = append(allowed, offsetUse)
		}
		if i >= len(s.params) || !s.params[i].is(allowed...) {
			refuse(s.decl, "a %s rule takes %s, and then parameters; a row is a struct that embeds kernels.Row first%s",
				kind, subjects[kind].description, s.cellAdvice())
		}
	}
	if kind == contract.Cover && len(s.cells) == 0 {
		s.addArg("lattice", contract.LatticeRole, nil, nil)
	}
}

// cellAdvice says what to write in place of a cell that the rule cannot take.
func (s *source) cellAdvice() string {
	switch {
	case !slices.ContainsFunc(s.params[min(len(s.params), 1):], func(p param) bool { return p.use == cellUse }):
		return ""
	case s.rule.Kind == contract.Near:
		return ". To meet the cells in a row's reach, write //weald:cover in place of //weald:near"
	}
	return ". To read another field, take a kernels.Field or kernels.Layers"
}

func (p param) is(uses ...use) bool {
	for _, use := range uses {
		if p.use == use {
			return true
		}
	}
	return false
}

func (s *source) classify(variable *types.Var) param {
	t, pointer := pointee(variable.Type())
	p := param{Var: variable, pointer: pointer, use: s.useOf(t, pointer), arg: len(s.rule.Args)}
	passed := variable.Type()
	switch p.use {
	case rowUse:
		passed, p.leaves = t, stored(s.decl, t)
	case broodUse:
		passed = types.Unalias(t).(*types.Named).TypeArgs().At(0)
		if !isRow(passed) {
			refuse(variable, "a brood holds rows: structs that embed kernels.Row first")
		}
		p.leaves = stored(s.decl, passed)
	case arrayUse:
		p.leaves = stored(s.decl, t.Underlying().(*types.Slice).Elem())
	case totalsUse:
		if p.leaves = stored(s.decl, t); s.object.Signature().Results().Len() > 0 {
			passed = types.NewSlice(t)
		}
	case paramsUse:
		p.leaves = stored(s.decl, t)
	case cellUse:
		passed, p.leaves, p.layered = t, stored(s.decl, t), embeds(t, "Site")
	case fieldUse:
		if p.layered = isKernels(t, "Layers"); p.layered {
			if passed = types.Unalias(t).(*types.Named).TypeArgs().At(0); !embeds(passed, "Site") {
				refuse(variable, "the cells of a kernels.Layers are structs that embed kernels.Site first")
			}
			p.leaves = stored(s.decl, passed)
		}
	}
	if role, passes := roles[p.use]; passes {
		if p.layered {
			role = contract.LayersRole
		}
		s.addArg(variable.Name(), role, passed, p.leaves)
	}
	return p
}

func (s *source) useOf(t types.Type, pointer bool) use {
	_, isSlice := t.Underlying().(*types.Slice)
	switch {
	case isRow(t):
		return rowUse
	case isKernels(t, "Cell") || embeds(t, "Site"):
		return cellUse
	case isKernels(t, "Brood") && pointer:
		return broodUse
	case isKernels(t, "Field") || isKernels(t, "Layers"):
		return fieldUse
	case isKernels(t, "Rand"):
		return randUse
	case isKernels(t, "Space"):
		return spaceUse
	case isKernels(t, "Offset") && !pointer && (s.rule.Kind == contract.Near || s.rule.Kind == contract.Cover):
		return offsetUse
	case isSlice && !pointer:
		return arrayUse
	case s.rule.Kind == contract.Total && len(s.params) == 1 && pointer:
		return totalsUse
	case s.rule.Kind == contract.Link && wordType(t) == contract.Bool && !pointer:
		return foundUse
	}
	return paramsUse
}

// SourceVariable is the generated variable that holds a package's contract.SourceFiles.
const SourceVariable = "wealdSource"

// reserved are the names that the function which makes a pass cannot give its parameters.
var reserved = []string{"", "_", "any", "float32", "contract", "compiled", SourceVariable}

func (s *source) addArg(name string, role contract.Role, t types.Type, leaves []leaf) {
	taken := slices.Contains(reserved, name)
	for _, earlier := range s.rule.Params {
		taken = taken || earlier.Name == name
	}
	if taken {
		name = fmt.Sprint(role, len(s.rule.Params))
	}
	for word, leaf := range leaves {
		for _, from := range []contract.Source{contract.FromColumn, contract.FromFresh, contract.FromArray, contract.FromParams} {
			if role != contract.FieldRole && role != contract.LayersRole || from != contract.FromParams {
				s.rule.Labels[contract.Binding{From: from, Arg: len(s.rule.Params), Word: word}] = strings.TrimSuffix(name+"."+leaf.Name, ".")
			}
		}
	}
	described := contract.Param{Name: name, Role: role}
	if role != contract.FieldRole && role != contract.LatticeRole {
		described.Layout = signature(leaves)
	}
	s.rule.Params, s.rule.Args = append(s.rule.Params, described), append(s.rule.Args, Arg{Type: t})
}
