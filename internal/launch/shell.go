package launch

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// isScriptFlag is true of -c, also among other letters, as in -lc.
func isScriptFlag(arg string) bool {
	return arg == "--command" || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
}

func (p *parser) shell(c *Command, s scope) {
	args := c.words[1:]
	options := args.options(func(flag string) bool { return c.takesValue(flag) || strings.HasSuffix(flag, "o") }) // -euo pipefail
	operands := args[len(options):]
	if operands.index("--") == 0 {
		operands = operands[1:]
	}
	switch {
	case !slices.ContainsFunc(options.texts(), isScriptFlag):
		if len(operands) > 0 {
			p.file(operands[0], operands[1:], s, Shell)
		}
	case len(operands) > 0:
		p.inlineScript(operands[0], operands.from(2), s)
	}
}

func (p *parser) inlineScript(text word, args phrase, s scope) {
	p.HasInlineScript = true
	p.shellScript(text, s.withArguments(args))
}

// withArguments gives the scope of a new script or function.
func (s scope) withArguments(args phrase) scope {
	s.variables = maps.Collect(maps.All(s.variables))
	s.variables["@"] = args
	return s
}

// A shellReader walks one script in the language of sh.
type shellReader struct {
	*parser
	scope
	source word
	// functions are walked where they are called. One that never is runs nothing.
	functions map[string]*syntax.Stmt
	// last is the commands that the latest statement has led to.
	last []*Command
}

func (p *parser) shellScript(text word, s scope) {
	if !p.step() {
		return
	}
	s.behind |= Shell
	file, err := syntax.NewParser().Parse(strings.NewReader(text.text[:min(len(text.text), longestScript)]), "")
	if err != nil { // fish, zsh or a mistake: a shell still runs what it can
		p.plainCommands(splitScript(text, Shell), s, Shell)
		return
	}
	r := shellReader{parser: p, scope: s, source: text, functions: map[string]*syntax.Stmt{}}
	syntax.Walk(file, r.visit)
}

func (r *shellReader) visit(node syntax.Node) (descend bool) {
	switch node := node.(type) {
	case *syntax.Stmt:
		r.background = r.background || node.Background
	case *syntax.FuncDecl:
		if node.Name != nil {
			r.functions[node.Name.Value] = node.Body
		}
		return false
	case *syntax.CmdSubst, *syntax.ProcSubst:
		r.substitution(node)
		return false
	case *syntax.DeclClause:
		for _, a := range node.Args {
			r.assignment(a)
		}
	case *syntax.CallExpr:
		r.call(node)
		return false
	}
	return true
}

// substitution adds the commands of $(...), none of which is the one that the script ends in.
func (r *shellReader) substitution(node syntax.Node) {
	inner, first := *r, len(r.Commands)
	inner.last = nil
	syntax.Walk(node, func(child syntax.Node) bool { return child == node || inner.visit(child) })
	markAuxiliary(r.Commands[first:])
}

func markAuxiliary(commands []*Command) {
	for _, c := range commands {
		c.auxiliary = true
	}
}

func (r *shellReader) assignment(a *syntax.Assign) {
	var value phrase
	switch {
	case a.Name == nil || a.Naked:
		return
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			value = append(value, r.fields(element.Value, 0)...)
			value = value[:min(len(value), mostWords)]
		}
		for i := range value {
			value[i].place = place{}
		}
	default:
		text := r.text(a.Value)
		value = phrase{{text: text.text, open: text.open}}
	}
	if old := r.variables[a.Name.Value]; a.Append && len(old) < mostWords {
		value = slices.Concat(old, value)
	}
	r.assign(a.Name.Value, value, r.scope)
}

func (r *shellReader) call(call *syntax.CallExpr) {
	syntax.Walk(call, func(child syntax.Node) bool { return child == call || r.visit(child) })
	var settings, words phrase
	for _, a := range call.Assigns {
		if len(call.Args) == 0 {
			r.assignment(a)
		} else if value := r.text(a.Value); a.Name != nil {
			settings = append(settings, word{text: a.Name.Value + "=" + value.text, open: value.open})
		}
	}
	for _, arg := range call.Args {
		if len(words) < mostWords {
			words = append(words, r.fields(arg, int(call.Pos().Offset()))...)
		}
	}
	if len(words) == 0 {
		return
	}
	name, args, first := words[0].text, words[1:], len(r.Commands)
	switch body := r.functions[name]; {
	case body != nil:
		r.function(name, args)
		return
	case name == "cd" || name == "pushd":
		r.changeFolder(args, &r.scope)
	case name == "shift":
		r.variables["@"] = r.variables["@"].from(1)
	case name == "eval":
		r.shellScript(word{text: strings.Join(args.texts(), " ")}, r.scope)
	case (name == "." || name == "source") && len(args) > 0:
		r.include(args[0], r.scope)
		markAuxiliary(r.Commands[first:])
	default:
		r.run(slices.Concat(settings, words), r.scope)
	}
	if len(r.Commands) > first && !listed("exit,wait,true", name) {
		markAuxiliary(r.last)
		if r.last = r.Commands[first:]; name == "exec" {
			r.last = nil
		}
	}
}

// function walks a function's body. It is out of the map meanwhile, or one that calls itself would never end.
func (r *shellReader) function(name string, args phrase) {
	body, outer := r.functions[name], r.variables["@"]
	if !r.step() {
		return
	}
	delete(r.functions, name)
	r.variables["@"] = args
	syntax.Walk(body, r.visit)
	r.functions[name], r.variables["@"] = body, outer
}

func (p *parser) changeFolder(args phrase, s *scope) {
	folder := word{text: "~"}
	if len(args) > 0 {
		folder = args[len(args)-1]
	}
	s.dir = p.resolve(folder, *s)
}

// These bound what variables that are made of each other can grow to.
const (
	mostWords   = 1000
	longestWord = 16 << 10
)

// fields gives the words that one word of the script becomes.
func (r *shellReader) fields(w *syntax.Word, commandStart int) (fields phrase) {
	if w == nil {
		return nil
	}
	parts, quoted := w.Parts, false
	if inner, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts, quoted = inner.Parts, true
	}
	whole := r.text(w)
	if whole.editable {
		whole.place = r.source.within(int(w.Pos().Offset()), int(w.End().Offset()), commandStart)
	}
	if len(parts) != 1 {
		return phrase{whole}
	}
	parameter, ok := parts[0].(*syntax.ParamExp)
	if !ok || parameter.Param == nil {
		return phrase{whole}
	}
	name := strings.ReplaceAll(parameter.Param.Value, "*", "@")
	if list, set := r.variables[name]; set && (len(list) != 1 || name == "@") {
		return list
	}
	if quoted || whole.text != "" && !strings.ContainsAny(whole.text, " \t\n") {
		return phrase{whole}
	}
	for field := range strings.FieldsSeq(whole.text) {
		fields = append(fields, word{text: field, open: whole.open})
	}
	return fields
}

// text undoes a word's quotes and fills in its variables. It is editable unless it needs the rest of the script.
func (r *shellReader) text(w *syntax.Word) word {
	result := word{place: place{editable: true}}
	if w != nil {
		r.addParts(&result, w.Parts, false)
	}
	return result
}

func (r *shellReader) addParts(to *word, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			to.text += unescape(part.Value, quoted)
		case *syntax.SglQuoted:
			to.text += part.Value
		case *syntax.DblQuoted:
			r.addParts(to, part.Parts, true)
		case *syntax.ParamExp:
			r.addParameter(to, part)
		case *syntax.CmdSubst:
			to.text, to.open, to.editable = to.text+likelyOutput(part), true, false
		default:
			to.text, to.open = to.text+"$?", true
		}
	}
}

// likelyOutput takes $(which docker) for docker.
func likelyOutput(substitution *syntax.CmdSubst) string {
	for _, statement := range substitution.Stmts {
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && listed("which,command", call.Args[0].Lit()) {
			return cmp.Or(call.Args[len(call.Args)-1].Lit(), "$?")
		}
	}
	return "$?"
}

func (r *shellReader) addParameter(to *word, parameter *syntax.ParamExp) {
	name := "?"
	if parameter.Param != nil {
		name = parameter.Param.Value
	}
	value, set := r.variable(name, r.scope)
	_, isLocal := r.variables[name]
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		value = r.variables["@"].from(position - 1)
		value, set, isLocal = value[:min(1, len(value))], len(value) > 0, true
	}
	to.editable = to.editable && !isLocal
	operator := ""
	if parameter.Exp != nil {
		operator = parameter.Exp.Op.String()
	}
	text := strings.Join(value.texts(), " ")
	hasDefault := listed(":-,-,:=,=", operator)
	isChanged := parameter.Excl || parameter.Length || parameter.Slice != nil || parameter.Repl != nil
	isKept := operator == "" || text != "" && (hasDefault || listed(":?,?", operator))
	switch {
	case set && isKept && !isChanged && len(to.text)+len(text) < longestWord:
		to.text += text
		to.open = to.open || slices.ContainsFunc(value, func(w word) bool { return w.open })
	case hasDefault && parameter.Exp.Word != nil: // the likeliest value
		r.addParts(to, parameter.Exp.Word.Parts, true)
		to.open = true
	default:
		to.text, to.open = to.text+"$"+name, true
	}
}

func unescape(text string, quoted bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("\"\\$`", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
