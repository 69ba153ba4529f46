// Package jsvalue evaluates DSH's !!js expressions. They run in goja, which has no files,
// network or processes, inside a child of this executable: goja's own interrupt stops
// neither a runaway regular expression nor a runaway allocation, and a kill stops both.
package jsvalue

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
)

// maxRunaways bounds the time that one pass can lose to expressions that never end.
const maxRunaways = 5

// A Scope is the world as an expression sees it.
type Scope struct {
	Environ []string
	GOOS    string
	Home    string
	Node    string // the guess at process.execPath; "" if there is none
	Cwd     string // DSH's; "" if it cannot be known
	DSHHome string
	Folder  string // of baseUrl
	Profile string // its folder; "" outside a profile
}

// Outcome is how an evaluation ended.
type Outcome int

// The outcomes.
const (
	Done        Outcome = iota
	Threw               // Detail: the type of the error, as its message may hold values
	Unknown             // Detail: what only a running DSH could supply
	Runaway             // out of time or memory
	Unavailable         // Detail: why there is no evaluator
)

// A Result is what became of one expression.
type Result struct {
	Outcome Outcome
	Detail  string
	JSON    string // the value, with null for undefined
	Truthy  bool
	Read    []string // the variables that it asked for, set or not
	Guessed string   // a guessed value that it used
}

type request struct {
	Source string
	Scope  Scope
}

// An Evaluator remembers results from one pass to the next. The zero value is ready,
// and starts no process until it meets a new expression.
type Evaluator struct {
	earlier, current map[[sha256.Size]byte]Result
	worker           *worker
	startError       error
	runaways         int
}

// Eval evaluates one expression in a fresh VM.
func (e *Evaluator) Eval(source string, scope Scope) Result {
	message, _ := json.Marshal(request{source, scope}) // strings always encode
	key := sha256.Sum256(message)
	result, known := e.current[key]
	if !known {
		result, known = e.earlier[key]
	}
	if !known {
		if e.runaways >= maxRunaways {
			return Result{Outcome: Runaway}
		}
		var err error
		if result, err = e.ask(message); err != nil {
			return Result{Outcome: Unavailable, Detail: err.Error()}
		}
	}
	if e.current == nil {
		e.current = map[[sha256.Size]byte]Result{}
	}
	e.current[key] = result
	return result
}

func (e *Evaluator) ask(message []byte) (Result, error) {
	if e.worker == nil && e.startError == nil {
		e.worker, e.startError = startWorker()
	}
	if e.startError != nil {
		return Result{}, e.startError
	}
	result, err := e.worker.exchange(message, evalTimeout)
	if errors.Is(err, errNoAnswer) {
		e.worker.stop()
		e.worker = nil
		e.runaways++
		return Result{Outcome: Runaway}, nil
	}
	return result, err
}

// EndPass stops the child, and forgets the results that this pass did not ask for.
func (e *Evaluator) EndPass() {
	if e.worker != nil {
		e.worker.stop()
	}
	*e = Evaluator{earlier: e.current}
}
