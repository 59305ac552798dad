package compiler

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/frontend"
	"github.com/weald-sim/weald/kernels/contract"
)

// passesSource is a typed function for each rule, that binds it to its arguments.
func passesSource(pkg *frontend.Package) string {
	imports := map[string]bool{"embed": true, contractPath: true, pkg.Types.Path() + "/" + subpackage: true}
	qualify := func(other *types.Package) string {
		if other == pkg.Types {
			return ""
		}
		imports[other.Path()] = true
		return other.Name()
	}
	var body strings.Builder
	var functions []string
	body.WriteString(sourceFiles(pkg))
	for _, rule := range pkg.Rules {
		var params, args []string
		for i, param := range rule.Params {
			typ, arg := passParam(param, rule.Args[i].Type, qualify)
			params, args = append(params, param.Name+" "+typ), append(args, arg)
		}
		fmt.Fprintf(&body, "// %sPass returns the pass that runs %[1]s.\n", rule.Function)
		fmt.Fprintf(&body, "func %sPass(%s) contract.Pass {\n", rule.Function, strings.Join(params, ", "))
		fmt.Fprintf(&body, "return contract.Pass{Rule: %s.%s, Source: %s, Args: []any{%s}", subpackage, variable(rule), frontend.SourceVariable, strings.Join(args, ", "))
		if len(rule.Reach) > 0 {
			fmt.Fprintf(&body, ", Reach: func() float32 { return %s }", strings.Join(rule.Reach, " + "))
		}
		if rule.Tiling != "" {
			fmt.Fprintf(&body, ", Tiling: func() contract.Tiling { return %s }", rule.Tiling)
		}
		body.WriteString("}\n}\n\n")
		functions = append(functions, rule.Function)
	}
	fmt.Fprintf(&body, "// For linters, which cannot see that the rules run.\nvar _ = []any{%s}\n", strings.Join(functions, ", "))
	var paths []string
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		paths = append(paths, strconv.Quote(path))
	}
	return fmt.Sprintf("package %s\n\nimport (\n%s\n)\n\n%s", pkg.Types.Name(), strings.Join(paths, "\n"), &body)
}

func passParam(param contract.Param, t types.Type, qualify types.Qualifier) (typ, arg string) {
	switch param.Role {
	case contract.TableRole:
		return "contract.Table[" + types.TypeString(t, qualify) + "]", param.Name
	case contract.FieldRole:
		return "contract.Field", param.Name
	case contract.LayersRole:
		return "contract.Layers[" + types.TypeString(t, qualify) + "]", param.Name
	case contract.LatticeRole:
		return "contract.Lattice", param.Name
	}
	if _, isPointer := t.Underlying().(*types.Pointer); param.Role == contract.ParamsRole && !isPointer {
		return types.TypeString(t, qualify), "&" + param.Name
	}
	return types.TypeString(t, qualify), param.Name
}

// sourceFiles embeds the files that the rules come from, so that a program notices when one has been edited since.
func sourceFiles(pkg *frontend.Package) string {
	var names, rules []string
	for _, name := range slices.Sorted(maps.Keys(pkg.Files)) {
		names = append(names, strconv.Quote(name))
	}
	for _, rule := range pkg.Rules {
		rules = append(rules, subpackage+"."+variable(rule)+",\n")
	}
	borrowed := ""
	if len(pkg.Borrowed) > 0 {
		borrowed = fmt.Sprintf("Borrowed: %#v,\n", pkg.Borrowed)
	}
	return fmt.Sprintf(`//go:embed %s
var wealdFiles embed.FS // if one of these is missing, run go generate

var %s = contract.Register(&contract.SourceFiles{
Package: %q, Files: wealdFiles,
%sRules: []*contract.Rule{
%s},
})

`, strings.Join(names, " "), frontend.SourceVariable, pkg.Types.Path(), borrowed, strings.Join(rules, ""))
}
