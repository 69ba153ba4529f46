package health

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"
)

// A Stage is the part of a check that failed.
type Stage string

// The stages, in order.
const (
	StageStart     Stage = "start"
	StageHandshake Stage = "handshake"
	StageList      Stage = "list"
	StageCall      Stage = "call"
)

// A Reason is a cause with its arguments. The zero value means "nothing wrong".
// Results and history carry these and never prose, so that what is stored reads in any language.
type Reason struct {
	Cause Cause
	Stage Stage
	// Quote is in the words of the server, a parser or the system. See For.
	Quote string
	Wait  time.Duration
	args  arguments
}

// With gives the cause its arguments, strings or numbers, in the order in which its row names them.
func (c Cause) With(values ...any) Reason { return Reason{Cause: c, args: newArguments(values)} }

// At gives the reason with the stage that failed.
func (r Reason) At(stage Stage) Reason {
	r.Stage = stage
	return r
}

// Quoting gives the reason with its Quote.
func (r Reason) Quoting(words string) Reason {
	r.Quote = words
	return r
}

// After gives the reason with its Wait.
func (r Reason) After(wait time.Duration) Reason {
	r.Wait = wait
	return r
}

// Args gives the names and values of the arguments.
func (r Reason) Args() iter.Seq2[string, string] { return r.args.named(causes[r.Cause].args) }

// Arg gives an argument by its name; "" if the cause has no such argument.
func (r Reason) Arg(name string) string { return r.args.get(causes[r.Cause].args, name) }

// Number is Arg for a number.
func (r Reason) Number(name string) int {
	number, _ := strconv.Atoi(r.Arg(name))
	return number
}

// IsZero reports that there is no cause.
func (r Reason) IsZero() bool { return r.Cause == "" }

// Error lets a Reason travel as an error. Users see package i18n's text instead.
func (r Reason) Error() string { return fmt.Sprint(r.Cause, " ", r.args, " ", r.Quote) }

// A Remedy says what to do in one very case. With no Advice, the general hint of the cause applies.
type Remedy struct {
	Advice Advice
	// Fix is one command that does it, quoted for the user's shell. It is for copying; mcptray never runs it.
	Fix  string
	args arguments
}

// With gives the advice its arguments, in the order in which its row names them.
func (a Advice) With(values ...any) Remedy { return Remedy{Advice: a, args: newArguments(values)} }

// FixedBy gives the remedy with its Fix.
func (r Remedy) FixedBy(command string) Remedy {
	r.Fix = command
	return r
}

// Args gives the names and values of the arguments.
func (r Remedy) Args() iter.Seq2[string, string] { return r.args.named(adviceArgs[r.Advice]) }

// Arg gives an argument by its name; "" if the advice has no such argument.
func (r Remedy) Arg(name string) string { return r.args.get(adviceArgs[r.Advice], name) }

// Named gives the advice its arguments by their names.
func (a Advice) Named(values map[string]string) Remedy {
	remedy := Remedy{Advice: a}
	for i, name := range adviceArgs[a] {
		remedy.args[i] = values[name]
	}
	return remedy
}

// arguments are the values for the names in a row. They are an array so that reasons can be compared with ==.
type arguments [3]string

func newArguments(values []any) (args arguments) {
	for i, value := range values {
		args[i] = fmt.Sprint(value)
	}
	return args
}

func (a arguments) named(names []string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i, name := range names {
			if !yield(name, a[i]) {
				return
			}
		}
	}
}

func (a arguments) get(names []string, name string) string {
	if i := slices.Index(names, name); i >= 0 {
		return a[i]
	}
	return ""
}
