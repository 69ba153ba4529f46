// Package launch is what mcptray knows about the programs that fetch a server and then start it: npx, uvx, docker
// and their like. It finds them in a command line, keeps them to their caches, and knows what they leave when cut off.
package launch

import (
	"cmp"
	"slices"
	"strings"

	"mcptray/internal/launch/cmdline"
)

var (
	shells = []string{"sh", "bash", "zsh", "dash", "fish", "cmd", "powershell", "pwsh"}
	// wrappers run one of their arguments.
	wrappers = append([]string{"env", "wsl", "exec", "timeout", "nice", "nohup", "sudo", "doas", "op", "doppler", "dotenv", "mise"}, shells...)
)

// A Line is a command with its arguments.
type Line struct {
	Command string
	Args    []string
}

// A word is one of a line's words, and where it stands. A shell's script is one argument with many words.
type word struct {
	text       string
	arg        int // -1 for the command
	start, end int // in that argument
	inScript   bool
}

// A phrase is the words of one simple command.
type phrase []word

// phrases splits the line at the separators of a shell's script.
func (l Line) phrases() []phrase {
	phrases := []phrase{{{text: l.Command, arg: -1}}}
	mayHoldScripts := l.isWrapped()
	for i, arg := range l.Args {
		parts := []cmdline.Word{{Text: arg, End: len(arg)}}
		if mayHoldScripts && arg != "" {
			parts = cmdline.Words(arg)
		}
		previousEnd := 0
		for _, part := range parts {
			if strings.ContainsAny(arg[previousEnd:part.Start], ";&|()\n") {
				phrases = append(phrases, nil)
			}
			last := &phrases[len(phrases)-1]
			*last = append(*last, word{part.Text, i, part.Start, part.End, part.End-part.Start < len(arg)})
			previousEnd = part.End
		}
	}
	return phrases
}

func (l Line) isWrapped() bool { return slices.Contains(wrappers, cmdline.Program(l.Command)) }

// Words is the line as words, with the script of a shell split as well.
func (l Line) Words() (words []string) {
	for _, p := range l.phrases() {
		words = append(words, p.texts()...)
	}
	return words
}

func (p phrase) texts() []string {
	texts := make([]string, len(p))
	for i, w := range p {
		texts[i] = w.text
	}
	return texts
}

// A call is a phrase in which one of the wanted programs is run.
type call struct {
	program string
	lead    phrase // up to the program, which is its last word
	args    phrase
}

// calls finds where the line runs one of the programs, itself or through a wrapper.
func (l Line) calls(programs ...string) (calls []call) {
	for _, p := range l.phrases() {
		at := slices.IndexFunc(p, func(w word) bool { return slices.Contains(programs, cmdline.Program(w.text)) })
		if at == 0 || at > 0 && l.isWrapped() {
			calls = append(calls, call{cmdline.Program(p[at].text), p[:at+1], p[at+1:]})
		}
	}
	return calls
}

// Runs gives the first of the programs that the line runs, or "".
func (l Line) Runs(programs ...string) string {
	if calls := l.calls(programs...); len(calls) > 0 {
		return calls[0].program
	}
	return ""
}

// An edit puts other words in the place of one. They must need no quoting.
type edit struct {
	at   word
	keep bool // the word stays, before the others
	with []string
}

func remove(w word) edit                       { return edit{at: w} }
func insertAfter(w word, words ...string) edit { return edit{w, true, words} }

// edited gives a copy of the line with the edits made, and all else exactly as it was.
func (l Line) edited(edits []edit) Line {
	args := slices.Clone(l.Args)
	// From the end, so that the places of the remaining edits hold.
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Or(b.at.arg-a.at.arg, b.at.start-a.at.start) })
	for _, e := range edits {
		i := e.at.arg
		switch {
		case e.at.inScript && e.keep:
			args[i] = args[i][:e.at.end] + " " + strings.Join(e.with, " ") + args[i][e.at.end:]
		case e.at.inScript:
			args[i] = args[i][:e.at.start] + strings.Join(e.with, " ") + args[i][e.at.end:]
		case e.keep:
			args = slices.Insert(args, i+1, e.with...)
		default:
			args = slices.Replace(args, i, i+1, e.with...)
		}
	}
	return Line{l.Command, args}
}

// options gives the words before the first operand. What follows that belongs to the server, and must be left alone.
func (p phrase) options(takesValue func(option string) bool) phrase {
	for i := 0; i < len(p); i++ {
		switch text := p[i].text; {
		case strings.HasPrefix(text, "$") || strings.HasPrefix(text, "%") || text == `\`: // more options, for all we know
		case !strings.HasPrefix(text, "-") || text == "--":
			return p[:i]
		case !strings.Contains(text, "=") && takesValue(text):
			i++
		}
	}
	return p
}

// after gives the words that follow a verb which comes first, options aside; false if it is not one of the verbs.
func (p phrase) after(takesValue func(option string) bool, verbs ...string) (phrase, bool) {
	at := len(p.options(takesValue))
	if at == len(p) || !slices.Contains(verbs, p[at].text) {
		return nil, false
	}
	return p[at+1:], true
}

func oneOf(options ...string) func(string) bool {
	return func(option string) bool { return slices.Contains(options, option) }
}

func noneOf(options ...string) func(string) bool {
	return func(option string) bool { return !slices.Contains(options, option) }
}
