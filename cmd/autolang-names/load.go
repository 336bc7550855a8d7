package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// sourcePackage is a package as go list describes it.
type sourcePackage struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	ImportMap             map[string]string
	Standard              bool
	Error                 *struct{ Err string }

	checked  *types.Package
	files    []*ast.File
	comments map[token.Pos]string
}

// loader checks packages from their source. It passes over type errors, since
// a package that uses the variable does not compile until that has been generated.
type loader struct {
	positions *token.FileSet
	packages  map[string]*sourcePackage
}

func newLoader() *loader { return &loader{token.NewFileSet(), map[string]*sourcePackage{}} }

// find returns the types and functions that a target names.
func (l *loader) find(target string) (objects []types.Object, _ error) {
	pattern, name := splitTarget(target)
	listed, err := l.list(pattern)
	if err != nil {
		return nil, err
	}
	pkg, err := l.check(listed)
	if err != nil {
		return nil, err
	}
	for _, each := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(each)
		_, isType := object.(*types.TypeName)
		_, isFunc := object.(*types.Func)
		if (isType || isFunc) && (each == name || name == "" && object.Exported()) {
			objects = append(objects, object)
		}
	}
	if objects == nil {
		return nil, fmt.Errorf("package %s has no type or function %s", pkg.Path(), cmp.Or(name, "that is exported"))
	}
	return objects, nil
}

// splitTarget returns an empty name for a whole package.
func splitTarget(target string) (pattern, name string) {
	if token.IsIdentifier(target) {
		return ".", target
	}
	// A path may have a dot too, as yaml.v3 does.
	if dot := strings.LastIndexByte(target, '.'); dot > 0 && token.IsIdentifier(target[dot+1:]) && token.IsExported(target[dot+1:]) {
		return target[:dot], target[dot+1:]
	}
	return target, ""
}

// list finds a package, and all that it imports.
func (l *loader) list(pattern string) (last *sourcePackage, _ error) {
	var stderr bytes.Buffer
	command := exec.Command("go", "list", "-e", "-deps", "-json=ImportPath,Name,Dir,GoFiles,CgoFiles,ImportMap,Standard,Error", "--", pattern)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list %s: %w: %s", pattern, err, bytes.TrimSpace(stderr.Bytes()))
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(sourcePackage)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("go list %s: %w", pattern, err)
		}
		last = cmp.Or(l.packages[p.ImportPath], p) // a package comes after its imports
		l.packages[p.ImportPath] = last
	}
	switch {
	case last == nil:
		return nil, fmt.Errorf("%s matches no package", pattern)
	case last.Error != nil && len(last.GoFiles)+len(last.CgoFiles) == 0:
		return nil, fmt.Errorf("%s: %s", pattern, last.Error.Err)
	}
	return last, nil
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (l *loader) check(p *sourcePackage) (_ *types.Package, failure error) {
	if p.checked != nil {
		return p.checked, nil
	}
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(l.positions, filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, file)
	}
	config := types.Config{IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
	config.Importer = importerFunc(func(path string) (*types.Package, error) {
		imported := l.packages[cmp.Or(p.ImportMap[path], path)]
		if path == "unsafe" {
			return types.Unsafe, nil
		}
		if imported == nil {
			return nil, fmt.Errorf("go list did not find %s", path)
		}
		checked, err := l.check(imported)
		failure = cmp.Or(failure, err)
		return checked, err
	})
	p.checked = types.NewPackage(p.ImportPath, p.Name) // set first, so that a cycle of imports ends
	_ = types.NewChecker(&config, l.positions, p.checked, nil).Files(p.files)
	return p.checked, failure
}

func (l *loader) isStandard(object types.Object) bool {
	return object.Pkg() == nil || l.packages[object.Pkg().Path()] == nil || l.packages[object.Pkg().Path()].Standard
}
