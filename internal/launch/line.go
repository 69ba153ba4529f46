// Package launch reads command lines. It finds the commands that a line would run, behind wrappers, in shells and in
// script files, and keeps the launchers among them, such as npx, uvx and docker, to their caches. It runs nothing.
package launch

import (
	"cmp"
	"slices"
	"strings"
)

// A Line is a command with its arguments.
type Line struct {
	Command string
	Args    []string
}

// A word is a program or an argument, as the program would get it.
type word struct {
	text string
	// open means that only running the line would tell the text. A variable then stands in it as written.
	open bool
	place
}

// A place is where a word stands in the line. The zero value is for one that cannot be edited, as in a script file.
type place struct {
	editable bool
	arg      int // -1 for the command
	// A shell's script is one argument with many words. These are offsets in it, of the word and of its command.
	inScript                 bool
	start, end, commandStart int
}

// A phrase is the words of one simple command, or some of them.
type phrase []word

func (l Line) phrase() phrase {
	words := phrase{{text: l.Command, place: place{editable: true, arg: -1}}}
	for i, arg := range l.Args {
		words = append(words, word{text: arg, place: place{editable: true, arg: i}})
	}
	return words
}

// within gives the place of a word of the script w. A script inside a script would need its quotes undone, and is not edited.
func (w word) within(start, end, commandStart int) place {
	if !w.editable || w.inScript {
		return place{}
	}
	return place{editable: true, arg: w.arg, inScript: true, start: start, end: end, commandStart: commandStart}
}

func (p phrase) texts() []string {
	texts := make([]string, len(p))
	for i, w := range p {
		texts[i] = w.text
	}
	return texts
}

func (p phrase) index(text string) int { return slices.Index(p.texts(), text) }

// from is p[i:], or nothing if p is shorter.
func (p phrase) from(i int) phrase { return p[min(i, len(p)):] }

// value gives what follows the first of the flags, as the next word or after "=".
func (p phrase) value(flags string) (word, bool) {
	for i, w := range p {
		switch flag, joined, isJoined := strings.Cut(w.text, "="); {
		case !listed(flags, flag):
		case isJoined:
			return word{text: joined, open: w.open}, true
		case i+1 < len(p):
			return p[i+1], true
		}
	}
	return word{}, false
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
	edits = slices.DeleteFunc(edits, func(e edit) bool { return !e.at.editable })
	slices.Reverse(edits) // so that what is put after one word keeps its order
	// From the end, so that the places of the remaining edits hold.
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(b.at.arg-a.at.arg, b.at.start-a.at.start) })
	for _, e := range slices.CompactFunc(edits, func(a, b edit) bool { return a.at.place == b.at.place && (!a.keep || !b.keep) }) {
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
		case p[i].open && !strings.ContainsAny(text, `/\:-`): // more options, for all we know
		case !strings.HasPrefix(text, "-") || text == "--":
			return p[:i]
		case !strings.Contains(text, "=") && takesValue(text):
			i++
		}
	}
	return p
}

// after gives the words that follow one of the subcommands, and which it is; "" if none of them comes first.
// A word behind a flag is taken for the flag's value, unless it is the subcommand.
func (p phrase) after(verbs string) (rest phrase, verb string) {
	for verb := range strings.SplitSeq(verbs, ",") {
		wanted, mayBeValue := strings.Fields(verb), false
		for i := 0; i < len(p) && len(wanted) > 0 && p[i].text != "--"; i++ {
			isFlag := strings.HasPrefix(p[i].text, "-")
			if p[i].text == wanted[0] {
				if wanted = wanted[1:]; len(wanted) == 0 {
					return p[i+1:], verb
				}
			} else if !isFlag && !mayBeValue {
				break
			}
			mayBeValue = isFlag && !strings.Contains(p[i].text, "=")
		}
	}
	return nil, ""
}

func noneOf(options ...string) func(string) bool {
	return func(option string) bool { return !slices.Contains(options, option) }
}
