package starter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/sumdb/dirhash"
)

// requirements returns go.mod and go.sum. They have all that Weald's own have, so Go has nothing to look up before it builds.
func (m Module) requirements() (goMod, goSum []byte, err error) {
	if err := module.CheckImportPath(m.Path); err != nil {
		return nil, nil, err
	}
	if m.Path == wealdModule || strings.HasPrefix(m.Path, wealdModule+"/") {
		return nil, nil, fmt.Errorf("%s is Weald's own path", m.Path)
	}
	ownMod, err := fs.ReadFile(m.Source, "go.mod")
	if err != nil || modfile.ModulePath(ownMod) != wealdModule {
		return nil, nil, fmt.Errorf("%s is no checkout of Weald: it lacks the go.mod of %s", m.Checkout, wealdModule)
	}
	own, err := modfile.Parse("go.mod", ownMod, nil)
	if err != nil {
		return nil, nil, err
	}
	if goSum, err = fs.ReadFile(m.Source, "go.sum"); err != nil {
		return nil, nil, err
	}

	file, version := new(modfile.File), "v0.0.0"
	err = errors.Join(file.AddModuleStmt(m.Path), file.AddGoStmt(own.Go.Version), file.AddTool(wealdModule+"/cmd/wealdgen"))
	switch {
	case m.Checkout != "":
		err = errors.Join(err, file.AddReplace(wealdModule, "", m.Checkout, ""))
	case m.HasCopy():
		err = errors.Join(err, file.AddReplace(wealdModule, "", "./"+CopyFolder, ""))
	default:
		version = m.Release.Version
		modSum, unhashed := dirhash.Hash1([]string{"go.mod"}, func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(ownMod)), nil })
		goSum = fmt.Appendf(goSum, "%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n", wealdModule, version, m.Release.Sum, modSum)
		err = errors.Join(err, unhashed)
	}
	required := []*modfile.Require{{Mod: module.Version{Path: wealdModule, Version: version}}}
	for _, r := range own.Require {
		required = append(required, &modfile.Require{Mod: r.Mod, Indirect: true})
	}
	file.SetRequireSeparateIndirect(required)
	file.Cleanup()
	return modfile.Format(file.Syntax), goSum, err
}
