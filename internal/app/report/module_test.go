package report

import (
	"errors"
	"go/ast"
	"go/build"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

const (
	modulePath = "github.com/babizoo/babizoo"
	moduleRoot = "../../.."
)

// module is the type-checked code of this module, without its tests.
//
// Other modules and the standard library are not loaded, which keeps this quick. go/types then gives an invalid type
// to each expression that depends on them, and still resolves all the others.
type module struct {
	positions *token.FileSet
	info      *types.Info
	packages  map[string]*types.Package // by import path
	// values has what the code stores in each variable, field, parameter and result.
	values map[*types.Var][]value
}

// value is an expression, or one result of a call that has several.
type value struct {
	expr   ast.Expr
	result int
}

func loadModule(t *testing.T) *module {
	t.Helper()
	m := &module{
		positions: token.NewFileSet(),
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		packages: map[string]*types.Package{},
		values:   map[*types.Var][]value{},
	}
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		isHidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if isHidden || entry.Name() == "testdata" {
			return fs.SkipDir
		}
		_, err = m.Import(path.Join(modulePath, name))
		if _, hasNoCode := errors.AsType[*build.NoGoError](err); hasNoCode {
			return nil
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Import implements types.Importer.
func (m *module) Import(importPath string) (*types.Package, error) {
	if loaded, ok := m.packages[importPath]; ok {
		return loaded, nil
	}
	folder, inModule := strings.CutPrefix(importPath, modulePath)
	if !inModule {
		return nil, errors.ErrUnsupported
	}
	files, err := m.parse(filepath.Join(moduleRoot, folder))
	if err != nil {
		return nil, err
	}

	// The imports that are not loaded cause errors. With an Error function, the check goes on after them.
	config := types.Config{Importer: m, Error: func(error) {}}
	loaded, _ := config.Check(importPath, m.positions, files, m.info)
	m.packages[importPath] = loaded
	for _, file := range files {
		ast.PreorderStack(file, nil, m.collectValues)
	}
	return loaded, nil
}

func (m *module) parse(folder string) ([]*ast.File, error) {
	listing, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range listing.GoFiles {
		file, err := parser.ParseFile(m.positions, filepath.Join(folder, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// member returns a field or a method of a type in one of the module's packages.
func (m *module) member(t *testing.T, folder, typeName, name string) types.Object {
	t.Helper()
	pkg := m.packages[path.Join(modulePath, folder)]
	member, _, _ := types.LookupFieldOrMethod(pkg.Scope().Lookup(typeName).Type(), true, pkg, name)
	if member == nil {
		t.Fatalf("%s.%s has no %s", folder, typeName, name)
	}
	return member
}

// collectValues adds to m.values what one node stores.
func (m *module) collectValues(node ast.Node, ancestors []ast.Node) bool {
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			m.addValue(m.variable(target), node.Rhs, i)
		}
	case *ast.ValueSpec:
		for i, target := range node.Names {
			m.addValue(m.variable(target), node.Values, i)
		}
	case *ast.CompositeLit:
		m.collectFields(node)
	case *ast.CallExpr:
		if signature := m.signature(node.Fun); signature != nil {
			m.addValues(signature.Params(), node.Args)
		}
	case *ast.ReturnStmt:
		if signature := m.enclosingSignature(ancestors); signature != nil {
			m.addValues(signature.Results(), node.Results)
		}
	}
	return true
}

func (m *module) collectFields(literal *ast.CompositeLit) {
	structType, isStruct := m.underlyingType(literal).(*types.Struct)
	if !isStruct {
		return
	}
	for i, element := range literal.Elts {
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			m.addValue(m.variable(keyed.Key), []ast.Expr{keyed.Value}, 0)
		} else {
			m.addValue(structType.Field(i), literal.Elts, i)
		}
	}
}

func (m *module) addValues(targets *types.Tuple, exprs []ast.Expr) {
	for i := range targets.Len() {
		m.addValue(targets.At(i), exprs, i)
	}
}

// addValue notes that target gets the i-th value of exprs, which may be one call with several results.
func (m *module) addValue(target *types.Var, exprs []ast.Expr, i int) {
	if target == nil {
		return
	}
	if i < len(exprs) {
		m.values[target] = append(m.values[target], value{expr: exprs[i]})
	} else if len(exprs) == 1 {
		m.values[target] = append(m.values[target], value{expr: exprs[0], result: i})
	}
}

// variable returns the variable or the field that an expression names, or nil.
func (m *module) variable(expr ast.Expr) *types.Var {
	switch expr := expr.(type) {
	case *ast.Ident:
		variable, _ := m.info.ObjectOf(expr).(*types.Var)
		return variable
	case *ast.SelectorExpr:
		return m.variable(expr.Sel)
	}
	return nil
}

func (m *module) underlyingType(expr ast.Expr) types.Type {
	if known := m.info.TypeOf(expr); known != nil {
		return known.Underlying()
	}
	return nil
}

// signature returns the type of an expression if it is a function, or nil.
func (m *module) signature(expr ast.Expr) *types.Signature {
	signature, _ := m.underlyingType(expr).(*types.Signature)
	return signature
}

// enclosingSignature returns the signature of the innermost function among a node's ancestors.
func (m *module) enclosingSignature(ancestors []ast.Node) *types.Signature {
	var signature *types.Signature
	for _, ancestor := range ancestors {
		switch function := ancestor.(type) {
		case *ast.FuncDecl:
			signature = m.signature(function.Name)
		case *ast.FuncLit:
			signature = m.signature(function)
		}
	}
	return signature
}

// constantsReaching returns the string constants that can end up in the targets, each with one place where it is
// written. It follows variables, fields, parameters and results. A value that is computed fails the test.
func (m *module) constantsReaching(t *testing.T, targets ...*types.Var) map[string]token.Position {
	t.Helper()
	constants := map[string]token.Position{}
	visited := map[*types.Var]bool{}
	for len(targets) > 0 {
		target := targets[0]
		targets = targets[1:]
		if visited[target] {
			continue
		}
		visited[target] = true

		for _, v := range m.values[target] {
			position := m.positions.Position(v.expr.Pos())
			if known := m.info.Types[v.expr].Value; known != nil {
				constants[constant.StringVal(known)] = position
			} else if source := m.source(v); source != nil {
				targets = append(targets, source)
			} else {
				t.Errorf("%s: %s is computed, but must come from a constant", position, types.ExprString(v.expr))
			}
		}
	}
	return constants
}

// source returns the variable, the field or the function's result that a value is read from, or nil.
func (m *module) source(v value) *types.Var {
	call, isCall := v.expr.(*ast.CallExpr)
	if !isCall {
		return m.variable(v.expr)
	}
	signature := m.signature(call.Fun)
	if signature == nil {
		return nil
	}
	return signature.Results().At(v.result)
}
