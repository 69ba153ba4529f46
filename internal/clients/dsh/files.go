package dsh

import (
	"path/filepath"
	"regexp"
	"sync"

	"mcptray/internal/check"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/entry"
	"mcptray/internal/clients/survey"
)

var (
	yamlRows  = survey.Format{Syntax: document.YAML, Validate: validateRows}
	jsonRows  = survey.Format{Syntax: document.JSON, Validate: validateRows}
	plainText = survey.Format{Syntax: document.Plain}
)

func validateRows(root *document.Node) *document.Error {
	if root == nil {
		return &document.Error{Reason: check.Reason{Cause: entry.CauseEmpty}}
	}
	if !root.Is(document.List) {
		return &document.Error{Line: root.Line, Reason: check.Reason{Cause: entry.CauseNotRows}}
	}
	for _, item := range root.Items() {
		if !item.Is(document.Map) {
			return &document.Error{Line: item.Line, Reason: check.Reason{Cause: entry.CauseNotRows}}
		}
	}
	return nil
}

// openRows reads a list of patches or rows that may be absent.
func (r *Reader) openRows(path string) survey.File {
	format := &yamlRows
	if filepath.Ext(path) == ".json" {
		format = &jsonRows
	}
	file := r.OpenConfig(path, format, "")
	r.ReportQuirks(file, Title, survey.Strictness{Rejects: document.UTF16 | document.Comment | document.TrailingComma}, "")
	return file
}

// requireRows reads a list that something else names.
func (r *Reader) requireRows(path string) survey.File {
	file := r.openRows(path)
	if !file.Exists {
		r.Report(entry.Problem{File: path, Unreadable: true, Reason: check.Reason{Cause: entry.CauseFileMissing}})
	}
	return file
}

var commentedRow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*#[ \t#]*-[ \t]*id:[ \t]*['"]?([A-Za-z0-9_.-]+)`)
})

func (r *Reader) noteCommentedOut(path string) {
	for _, match := range commentedRow().FindAllStringSubmatch(r.Open(path, &plainText).Root.Scalar(), survey.MaxServers) {
		r.CommentedOut(match[1], path)
	}
}
