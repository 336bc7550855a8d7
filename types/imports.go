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

func (c *checker) imports(f *ast.File) {
	for _, name := range f.Imports {
		c.importLibrary(name)
	}
	for _, m := range c.granted.Implicit() {
		c.use(m)
	}
	for _, imported := range f.Packages {
		c.importPackage(imported, f)
	}
}

func (c *checker) use(m *Module) {
	if !slices.Contains(c.module.imports, m) {
		c.module.imports = slices.Insert(c.module.imports, 0, m)
	}
}

func (c *checker) importLibrary(name ast.Name) {
	if IsAlwaysGranted(name.Text) {
		return
	}
	m, err := c.granted.Import(name.Text)
	if m != nil {
		c.use(m)
		return
	}
	if err != nil {
		c.errorf(name, diag.UnknownLibrary, "library %q cannot be used: %v", name.Text, err)
		c.quietNames = true
		return
	}
	d := c.errorf(name, diag.UnknownLibrary, "there is no library %q here", name.Text)
	near, sure := c.hints().ClosestLibrary(name.Text, c.granted.Names())
	m, _ = c.granted.Import(near)
	if m == nil {
		d.Hint = c.hints().granted()
		c.quietNames = true
		return
	}
	c.use(m)
	d.Hintf("the closest library is %q", near)
	if sure {
		d.Fix(name.Span, `"`+near+`"`)
	}
}

func (c *checker) importPackage(imported ast.PackageImport, f *ast.File) {
	if len(imported.Path) == 0 {
		return
	}
	path, last := strings.Join(imported.Path, "."), imported.Path[len(imported.Path)-1]
	if imported.Alias != "" {
		if c.renamed == nil {
			c.renamed = map[string]string{}
		}
		c.renamed[imported.Alias] = last
	}
	known := slices.ContainsFunc(imported.Path[1:], func(part string) bool { return c.std.types[part] != nil || c.std.values[part] != nil })
	if n := len(imported.Path); n > 1 && isCapitalized(imported.Path[n-2]) {
		c.memberImports = append(c.memberImports, imported)
	}
	switch root := imported.Path[0]; {
	case len(imported.Path) > 1 && c.declares(f, root):
	case hint.IsOutsidePackage(path) || root != "kotlin" && root != "java":
		d := c.errorf(imported, diag.Unavailable, "%s does not exist here", path)
		d.Hint = c.hints().granted()
		for _, library := range c.granted.Names() {
			if !strings.HasPrefix(strings.Join(imported.Path, "/")+"/", library+"/") {
				continue
			}
			if m, _ := c.granted.Import(library); m != nil {
				d.Hintf("write @import(%q)", library).Fix(imported.Span, `@import("`+library+`")`)
				c.use(m)
				return
			}
		}
		c.quietNames = true
	case last != "*" && !known, path == "java.util.Random":
		c.errorf(imported, diag.Unsupported, "%s is not supported here", path).Hint = hint.Replacement(last)
		c.quietNames = true
	}
}

// declares reports whether the file, or a library that it imports, has a top-level name.
func (c *checker) declares(f *ast.File, name string) bool {
	c.spend(len(f.Stmts))
	return slices.ContainsFunc(f.Stmts, func(stmt ast.Node) bool {
		declared, _ := declaredName(stmt)
		return declared == name
	}) || c.lookupTop(ast.Name{Text: name}, (*named).isType) != nil
}

// importedMember returns K.name if a line such as `import K.name` or `import K.*` has brought name into scope.
func (c *checker) importedMember(name ast.Name) *ast.Member {
	for _, imported := range c.memberImports {
		c.spend(len(imported.Path))
		owners, last := imported.Path[:len(imported.Path)-1], imported.Path[len(imported.Path)-1]
		member := ast.Name{Span: name.Span, Text: c.original(name.Text)}
		if last != "*" && last != member.Text {
			continue
		}
		if k := c.classAt(owners); k != nil && c.hasStatic(k, member) {
			return &ast.Member{Span: name.Span, X: known(operand{typ: k.self, notes: c.noteMore(extra{static: k})}, name), Name: member}
		}
	}
	return nil
}

// classAt returns the class at the end of a dotted path, or nil.
func (c *checker) classAt(path []string) (k *class) {
	for _, part := range path {
		var n *named
		switch {
		case !isCapitalized(part) || part == "Companion" || part == "Default":
			continue
		case k == nil:
			n, _ = c.lookupType(ast.Name{Text: part})
		default:
			n = c.nestedType(k, part)
		}
		if n == nil {
			return nil
		}
		t, _ := c.generalType(n)
		k = t.class
	}
	return k
}

func (c *checker) hasStatic(k *class, name ast.Name) bool {
	c.resolveMembers(k)
	object := cmp.Or(k.companion, k)
	c.resolveMembers(object)
	return c.hasStaticCall(k, name) || k.statics.find(name.Text) != nil || object.instance != nil && object.members.find(name.Text) != nil
}

// importedType returns a nested class that a line such as `import K.Nested` or `import K.*` names.
func (c *checker) importedType(name string) *named {
	imports := c.memberImports
	c.memberImports = nil // the paths themselves start at the top level
	defer func() { c.memberImports = imports }()
	for _, imported := range imports {
		c.spend(len(imported.Path))
		if last := len(imported.Path) - 1; imported.Path[last] == "*" || imported.Path[last] == c.original(name) {
			if k := c.classAt(imported.Path[:last]); k != nil && c.nestedType(k, c.original(name)) != nil {
				return c.nestedType(k, c.original(name))
			}
		}
	}
	return nil
}
