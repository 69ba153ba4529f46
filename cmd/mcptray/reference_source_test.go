package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A source is the program's code, for what it does not tell at run time: comments, groups and unexported constants.
// Its files are those of every system.
type source struct {
	files map[string][]*ast.File // by the name of their package
	shown map[string]string      // for each JSON type that has been listed, the heading that it is under
}

func parseSource(t *testing.T, root string) *source {
	s, positions := &source{files: map[string][]*ast.File{}, shown: map[string]string{}}, token.NewFileSet()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "testkit":
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil {
			s.files[file.Name.Name] = append(s.files[file.Name.Name], file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func nodesIn[N ast.Node](s *source, pkg string) (found []N) {
	for _, file := range s.files[pkg] {
		for node := range ast.Preorder(file) {
			if wanted, ok := node.(N); ok {
				found = append(found, wanted)
			}
		}
	}
	return found
}

// literal is the text of a string literal, or "".
func literal(e ast.Expr) string {
	basic, ok := e.(*ast.BasicLit)
	if !ok {
		return ""
	}
	text, _ := strconv.Unquote(basic.Value)
	return text
}

// A codeGroup is one block of the table of causes or of advice. Its title is the first sentence of its comment.
type codeGroup struct {
	title string
	codes []string
}

func (s *source) groupsOf(pkg, function string) (groups []codeGroup) {
	for _, block := range nodesIn[*ast.GenDecl](s, pkg) {
		title, _, _ := strings.Cut(strings.ReplaceAll(block.Doc.Text(), "\n", " "), ". ")
		group := codeGroup{title: prose(title)}
		for node := range ast.Preorder(block) {
			if call, ok := node.(*ast.CallExpr); ok && types.ExprString(call.Fun) == function {
				group.codes = append(group.codes, literal(call.Args[0]))
			}
		}
		if group.codes != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

func (s *source) settingsKeys() (keys []string) {
	for _, list := range nodesIn[*ast.CompositeLit](s, "settings") {
		if list.Type != nil && types.ExprString(list.Type) == "map[string]field" {
			for _, pair := range list.Elts {
				keys = append(keys, literal(pair.(*ast.KeyValueExpr).Key))
			}
		}
	}
	return append(keys, s.valuesOf("settings", "AlertKind")...)
}

// valuesOf gives the constants of a string type.
func (s *source) valuesOf(pkg, typeName string) (values []string) {
	for _, spec := range nodesIn[*ast.ValueSpec](s, pkg) {
		if spec.Type != nil && types.ExprString(spec.Type) == typeName && len(spec.Values) == 1 {
			values = append(values, literal(spec.Values[0]))
		}
	}
	return values
}

// A quantity is a constant's value. It is a duration if it was written with package time, and a size if with a shift.
type quantity struct {
	constant.Value
	isDuration, isSize bool
}

// value words the constant "package.name", or an expression of such.
func (s *source) value(expression string) (string, error) {
	parsed, err := parser.ParseExpr(expression)
	if err != nil {
		return "", err
	}
	q, err := s.evaluate("", parsed)
	if err != nil {
		return "", err
	}
	if q.Kind() == constant.String {
		return constant.StringVal(q.Value), nil
	}
	number, _ := constant.Float64Val(q.Value)
	switch {
	case q.isDuration:
		return durationText(time.Duration(number)), nil
	case q.isSize && number >= 1<<20:
		return fmt.Sprint(number/(1<<20), " MiB"), nil
	case q.isSize:
		return fmt.Sprint(number/(1<<10), " KiB"), nil
	case number < 1:
		return fmt.Sprint(number), nil
	}
	return message.NewPrinter(language.English).Sprint(int(number)), nil
}

func durationText(d time.Duration) string {
	switch {
	case d > 24*time.Hour:
		return fmt.Sprint(d.Hours()/24, " days")
	case d >= time.Hour:
		return fmt.Sprint(d.Hours(), " h")
	case d >= time.Minute:
		return fmt.Sprint(d.Minutes(), " min")
	}
	return fmt.Sprint(d.Seconds(), " s")
}

var timeUnits = map[string]time.Duration{"Millisecond": time.Millisecond, "Second": time.Second, "Minute": time.Minute, "Hour": time.Hour}

func (s *source) evaluate(pkg string, e ast.Expr) (quantity, error) {
	switch e := e.(type) {
	case *ast.BasicLit:
		return quantity{Value: constant.MakeFromLiteral(e.Value, e.Kind, 0)}, nil
	case *ast.ParenExpr:
		return s.evaluate(pkg, e.X)
	case *ast.SelectorExpr:
		if types.ExprString(e.X) == "time" {
			return quantity{Value: constant.MakeInt64(int64(timeUnits[e.Sel.Name])), isDuration: true}, nil
		}
		return s.evaluate(types.ExprString(e.X), e.Sel)
	case *ast.Ident:
		if written := s.constants(pkg, e.Name); len(written) == 1 {
			return s.evaluate(pkg, written[0])
		}
	case *ast.BinaryExpr:
		x, err := s.evaluate(pkg, e.X)
		if err != nil {
			return x, err
		}
		y, err := s.evaluate(pkg, e.Y)
		if err != nil {
			return y, err
		}
		if e.Op == token.SHL {
			bits, _ := constant.Uint64Val(y.Value)
			return quantity{Value: constant.Shift(x.Value, e.Op, uint(bits)), isSize: true}, nil
		}
		return quantity{constant.BinaryOp(x.Value, e.Op, y.Value), x.isDuration || y.isDuration, x.isSize || y.isSize}, nil
	}
	return quantity{}, fmt.Errorf("package %s has no single constant %s", pkg, types.ExprString(e))
}

func (s *source) constants(pkg, name string) (written []ast.Expr) {
	for _, block := range nodesIn[*ast.GenDecl](s, pkg) {
		if block.Tok != token.CONST {
			continue
		}
		for _, line := range block.Specs {
			spec := line.(*ast.ValueSpec)
			if at := slices.IndexFunc(spec.Names, func(n *ast.Ident) bool { return n.Name == name }); at >= 0 && at < len(spec.Values) {
				written = append(written, spec.Values[at])
			}
		}
	}
	return written
}

// A typeName is a type as one package writes it.
type typeName struct{ pkg, name string }

func (n typeName) String() string { return n.pkg + "." + n.name }

// fieldTable lists the JSON fields of the struct "package.name", with their comments. A struct is listed only once on the page.
func (s *source) fieldTable(name, heading string) (string, error) {
	pkg, name, _ := strings.Cut(name, ".")
	rows, err := s.fieldRows(typeName{pkg, name}, "", heading)
	if err == nil && rows == nil {
		err = fmt.Errorf("%s.%s has no JSON fields", pkg, name)
	}
	return table(rows, "Field", "Type", "Meaning"), err
}

func (s *source) structFields(of typeName) []*ast.Field {
	for _, spec := range nodesIn[*ast.TypeSpec](s, of.pkg) {
		if body, ok := spec.Type.(*ast.StructType); ok && spec.Name.Name == of.name {
			return body.Fields.List
		}
	}
	return nil
}

func (s *source) fieldRows(of typeName, prefix, heading string) (rows [][]string, err error) {
	fields := s.structFields(of)
	if len(fields) == 0 {
		return nil, nil
	}
	if first, listed := s.shown[of.String()]; listed {
		return [][]string{{code(prefix + "*"), "", code(s.keys(of)...) + ", as for " + first}}, nil
	}
	s.shown[of.String()] = code(heading)
	if prefix != "" {
		s.shown[of.String()] = code(strings.TrimSuffix(prefix, ".")) + " in " + code(heading)
	}
	for _, field := range fields {
		kind, suffix, element := s.jsonType(of.pkg, field.Type)
		inner := prefix
		if field.Names != nil {
			key, options := jsonTag(field)
			if key == "" {
				continue
			}
			comment := strings.TrimSpace(field.Doc.Text() + field.Comment.Text())
			if comment == "" {
				return nil, fmt.Errorf("%s.%s needs a comment: it is what the reference says of the field", of, field.Names[0])
			}
			if options != "" {
				kind = strings.TrimSuffix(kind, " or null") + "; optional"
			}
			rows, inner = append(rows, []string{code(prefix + key), kind, prose(comment)}), prefix+key+suffix+"."
		}
		more, err := s.fieldRows(element, inner, heading)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func jsonTag(field *ast.Field) (key, options string) {
	if field.Tag != nil {
		key, options, _ = strings.Cut(reflect.StructTag(literal(field.Tag)).Get("json"), ",")
	}
	return key, options
}

func (s *source) keys(of typeName) (keys []string) {
	for _, field := range s.structFields(of) {
		key, _ := jsonTag(field)
		keys = append(keys, key)
		if field.Names == nil {
			_, _, embedded := s.jsonType(of.pkg, field.Type)
			keys = append(keys, s.keys(embedded)...)
		}
	}
	return keys
}

// jsonType words a Go type, and gives the path to its elements and their type.
func (s *source) jsonType(pkg string, e ast.Expr) (kind, suffix string, element typeName) {
	switch e := e.(type) {
	case *ast.StarExpr:
		kind, suffix, element = s.jsonType(pkg, e.X)
		return kind + " or null", suffix, element
	case *ast.ArrayType:
		kind, suffix, element = s.jsonType(pkg, e.Elt)
		return "list: " + kind, "[]" + suffix, element
	case *ast.MapType:
		_, suffix, element = s.jsonType(pkg, e.Value)
		return "object", ".NAME" + suffix, element
	case *ast.SelectorExpr:
		return s.jsonType(types.ExprString(e.X), e.Sel)
	}
	element = typeName{pkg, types.ExprString(e)}
	switch values := s.valuesOf(pkg, element.name); {
	case strings.HasPrefix(strings.TrimPrefix(element.name, "u"), "int"):
		kind = "number"
	case element.name == "bool":
		kind = "boolean"
	case element.name == "Time":
		kind = "time"
	case element.name == "Cause":
		kind = "[cause](causes.md#causes)"
	case element.name == "Client":
		kind = "[client id](clients.md)"
	case s.structFields(element) != nil:
		kind = "object"
	case element.name != "string" && len(values) > 1:
		kind = code(values...)
	default:
		kind = "string"
	}
	return kind, "", element
}
