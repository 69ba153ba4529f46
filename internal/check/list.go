package check

import (
	"context"
	"encoding/json"
	"strconv"
)

type toolPage struct {
	Tools      []json.RawMessage `json:"tools"`
	NextCursor json.RawMessage   `json:"nextCursor"`
	ResultType string            `json:"resultType"`
}

func (s *session) list(ctx context.Context) error {
	err := s.listPages(ctx)
	// A modern-only server may accept initialize and refuse only what follows.
	if err != nil && s.revision != modernRevision && refusesVersion(err) && s.discover(ctx) == nil {
		s.result.Modern = true
		return s.listPages(ctx)
	}
	return err
}

func (s *session) listPages(ctx context.Context) error {
	s.result.Tools = nil
	names, cursors := map[string]bool{}, map[string]bool{}
	cursor := ""
	for range MaxPages {
		raw, err := s.call(ctx, "tools/list", params{Cursor: cursor})
		if err != nil {
			return err
		}
		var page toolPage
		if json.Unmarshal(raw, &page) != nil || page.Tools == nil || !isComplete(page.ResultType) {
			return Reason{Cause: CauseNoToolsArray}
		}
		for _, definition := range page.Tools {
			s.addTool(definition, names)
		}
		if page.NextCursor != nil && !isString(page.NextCursor) {
			s.noteFlaw(Reason{Cause: CauseMalformed, Stage: StageList, Subject: "nextCursor"})
		}
		if cursor = text(page.NextCursor); cursor == "" {
			return nil
		}
		if cursors[cursor] {
			return Reason{Cause: CauseCursorLoop}
		}
		cursors[cursor] = true
	}
	return Reason{Cause: CauseTooManyPages, Number: MaxPages}
}

func (s *session) addTool(definition json.RawMessage, names map[string]bool) {
	var tool toolFields
	_ = json.Unmarshal(definition, &tool) // a field of the wrong type stays empty, and is a flaw below
	name := text(tool.Name)
	if !isString(tool.Name) {
		s.noteFlaw(Reason{Cause: CauseBadTool, Stage: StageList, Subject: "#" + strconv.Itoa(len(names)+1), Text: "name"})
		return
	}
	if field := tool.invalidField(s.revision); field != "" {
		s.noteFlaw(Reason{Cause: CauseBadTool, Stage: StageList, Subject: name, Text: field})
	}
	if names[name] {
		if s.result.DuplicateTool == "" {
			s.result.DuplicateTool = name
		}
		return
	}
	names[name] = true
	s.result.Tools = append(s.result.Tools, Tool{Name: name, Description: text(tool.Description), Definition: definition})
}

// toolFields are the parts of a definition that the TypeScript SDK validates. One
// invalid tool makes it discard the whole list.
type toolFields struct {
	Name         json.RawMessage `json:"name"`
	Title        json.RawMessage `json:"title"`
	Description  json.RawMessage `json:"description"`
	Annotations  json.RawMessage `json:"annotations"`
	InputSchema  schemaRoot      `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
}

type schemaRoot struct {
	Type       json.RawMessage `json:"type"`
	Properties json.RawMessage `json:"properties"`
	Required   json.RawMessage `json:"required"`
}

func (r schemaRoot) valid() bool {
	return text(r.Type) == "object" && absentOr(isObject, r.Properties) && absentOr(isArray, r.Required)
}

func absentOr(is func(json.RawMessage) bool, value json.RawMessage) bool {
	return value == nil || is(value)
}

func (t toolFields) invalidField(revision string) string {
	switch {
	case !t.InputSchema.valid():
		return "inputSchema"
	case !absentOr(isString, t.Description):
		return "description"
	case !absentOr(isString, t.Title):
		return "title"
	case !absentOr(isObject, t.Annotations):
		return "annotations"
	}
	// The modern revision allows an output schema of any type.
	var output schemaRoot
	if t.OutputSchema != nil && revision != modernRevision && (json.Unmarshal(t.OutputSchema, &output) != nil || !output.valid()) {
		return "outputSchema"
	}
	return ""
}
