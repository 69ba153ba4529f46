package dsh

import (
	"path/filepath"
	"regexp"
	"sync"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/health"
)

var (
	yamlRows = read.Format{Syntax: document.YAML, Validate: validateRows}
	jsonRows = read.Format{Syntax: document.JSON, Validate: validateRows}
)

func validateRows(root *document.Node) *document.Error {
	if root == nil {
		return &document.Error{Reason: health.Reason{Cause: health.CauseEmpty}}
	}
	if !root.Is(document.List) {
		return &document.Error{Line: root.Line, Reason: health.Reason{Cause: health.CauseNotRows}}
	}
	for _, item := range root.Items() {
		if !item.Is(document.Map) {
			return &document.Error{Line: item.Line, Reason: health.Reason{Cause: health.CauseNotRows}}
		}
	}
	return nil
}

// openRows reads a list of patches or rows that may be absent.
func (r *Reader) openRows(path string) read.File {
	format := &yamlRows
	if filepath.Ext(path) == ".json" {
		format = &jsonRows
	}
	file := r.OpenConfig(path, format, "")
	r.ReportQuirks(file, r.client.ID, read.Strictness{Rejects: document.UTF16 | document.Comment | document.TrailingComma}, "")
	return file
}

// requireRows reads a list that something else names.
func (r *Reader) requireRows(path string) read.File {
	file := r.openRows(path)
	if !file.Exists {
		r.Report(health.Problem{File: path, Unreadable: true, Reason: health.Reason{Cause: health.CauseFileMissing}})
	}
	return file
}

var commentedRow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*#[ \t#]*-[ \t]*id:[ \t]*['"]?([A-Za-z0-9_.-]+)`)
})

func (r *Reader) noteCommentedOut(path string) {
	for _, match := range commentedRow().FindAllStringSubmatch(r.Open(path, read.PlainText).Root.Scalar(), read.MaxServers) {
		r.CommentedOut(match[1], path)
	}
}
