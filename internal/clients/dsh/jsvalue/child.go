// Package jsvalue evaluates DSH's !!js expressions in a child process.
package jsvalue

// RunIfChild serves and exits if this process was started as the evaluator.
func RunIfChild() {}
