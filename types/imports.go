package types

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
)

// IsAlwaysGranted reports whether a library is a part of the standard one, so that importing it has no effect.
func IsAlwaysGranted(library string) bool {
	return slices.Contains([]string{"std/math", "std/json", "std/regex", "std/time", "std/date", "std/bytes"}, library)
}

func (r *resolver) imports(f *ast.File) {
	for i, kept := range r.module.imports { // by a session, since when a library may have changed
		if strings.HasPrefix(kept.name, "(") {
			continue
		}
		if current, _ := r.granted.Import(kept.name); current != nil {
			r.module.imports[i] = current
		}
	}
	for _, name := range f.Imports {
		r.importLibrary(name)
	}
	for _, m := range r.granted.Implicit() {
		r.addImport(m)
	}
	for _, imported := range f.Packages {
		r.importPackage(imported, f)
	}
}

func (r *resolver) addImport(m *Module) {
	if !slices.Contains(r.module.imports, m) {
		r.module.imports = slices.Insert(r.module.imports, 0, m)
	}
}

func (r *resolver) importLibrary(name ast.Name) {
	if IsAlwaysGranted(name.Text) {
		return
	}
	m, err := r.granted.Import(name.Text)
	if m != nil {
		r.addImport(m)
		return
	}
	if err != nil {
		r.errorf(name, diag.UnknownLibrary, "library %q cannot be used: %v", name.Text, err)
		r.importFailed = true
		return
	}
	d := r.errorf(name, diag.UnknownLibrary, "there is no library %q here", name.Text)
	near, resultType := r.hints().ClosestLibrary(name.Text, r.granted.Names())
	m, _ = r.granted.Import(near)
	if m == nil {
		d.Hint = r.hints().granted()
		r.importFailed = true
		return
	}
	r.addImport(m)
	d.Hintf("the closest library is %q", near)
	if resultType {
		d.Fix(name.Span, `"`+near+`"`)
	}
}

func (r *resolver) importPackage(imported ast.PackageImport, f *ast.File) {
	if len(imported.Path) == 0 {
		return
	}
	path, last := strings.Join(imported.Path, "."), imported.Path[len(imported.Path)-1]
	if imported.Alias != "" {
		if r.importAliases == nil {
			r.importAliases = map[string]string{}
		}
		r.importAliases[imported.Alias] = last
	}
	known := slices.ContainsFunc(imported.Path[1:], func(part string) bool {
		isPackage := part != last && !isCapitalized(part) // so that java.util.zip is not taken for the function zip
		return !isPackage && (r.std.types[part] != nil || r.std.values[part] != nil)
	})
	if n := len(imported.Path); n > 1 && isCapitalized(imported.Path[n-2]) {
		r.memberImports = append(r.memberImports, imported)
	}
	switch root := imported.Path[0]; {
	case len(imported.Path) > 1 && r.declares(f, root):
	case hint.IsOutsidePackage(path) || !isPackageRoot(root):
		d := r.errorf(imported, diag.Unavailable, "%s does not exist here", path)
		hint.Unavailable(d, path, r.hints().granted())
		for _, library := range r.granted.Names() {
			if !strings.HasPrefix(strings.Join(imported.Path, "/")+"/", library+"/") {
				continue
			}
			if m, _ := r.granted.Import(library); m != nil {
				d.Hintf("write @import(%q)", library).Fix(imported.Span, `@import("`+library+`")`)
				r.addImport(m)
				return
			}
		}
		r.importFailed = true
	case last != "*" && !known, path == "java.util.Random":
		hint.Unavailable(r.errorf(imported, diag.Unsupported, "%s is not supported here", path), path, "")
		r.importFailed = true
	}
}

// declares reports whether the file, or a library that it imports, has a top-level name.
func (r *resolver) declares(f *ast.File, name string) bool {
	r.spend(len(f.Stmts))
	return slices.ContainsFunc(f.Stmts, func(stmt ast.Node) bool {
		declared, _ := declaredName(stmt)
		return declared == name
	}) || r.lookupTop(ast.Name{Text: name}, (*nameEntry).isType) != nil
}

// importedMember returns K.name if a line such as `import K.name` or `import K.*` has brought name into scope.
func (r *resolver) importedMember(name ast.Name) *ast.Member {
	for _, imported := range r.memberImports {
		r.spend(len(imported.Path))
		owners, last := imported.Path[:len(imported.Path)-1], imported.Path[len(imported.Path)-1]
		member := ast.Name{Span: name.Span, Text: r.unaliased(name.Text)}
		if last != "*" && last != member.Text {
			continue
		}
		if k := r.classAt(owners); k != nil && r.hasStatic(k, member) {
			return &ast.Member{Span: name.Span, X: prechecked(operand{typ: k.self, info: r.mem.newExtra(operandExtra{static: k})}, name), Name: member}
		}
	}
	return nil
}

// classAt returns the class at the end of a dotted path, or nil.
func (r *resolver) classAt(path []string) (k *class) {
	for _, part := range path {
		var n *nameEntry
		switch {
		case !isCapitalized(part) || part == "Companion" || part == "Default":
			continue
		case k == nil:
			n, _ = r.lookupType(ast.Name{Text: part})
		default:
			n = r.nestedType(k, part)
		}
		if n == nil {
			return nil
		}
		t, _ := r.generalType(n)
		k = t.class
	}
	return k
}

func (r *resolver) hasStatic(k *class, name ast.Name) bool {
	r.resolveMembers(k)
	object := cmp.Or(k.companion, k)
	r.resolveMembers(object)
	return r.hasStaticCall(k, name) || k.statics.find(name.Text) != nil || object.instance != nil && object.members.find(name.Text) != nil
}

// importedType returns a nested class that a line such as `import K.Nested` or `import K.*` names.
func (r *resolver) importedType(name string) *nameEntry {
	imports := r.memberImports
	r.memberImports = nil // the paths themselves start at the top level
	defer func() { r.memberImports = imports }()
	for _, imported := range imports {
		r.spend(len(imported.Path))
		if last := len(imported.Path) - 1; imported.Path[last] == "*" || imported.Path[last] == r.unaliased(name) {
			if k := r.classAt(imported.Path[:last]); k != nil && r.nestedType(k, r.unaliased(name)) != nil {
				return r.nestedType(k, r.unaliased(name))
			}
		}
	}
	return nil
}
