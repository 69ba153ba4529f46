package check

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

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
	s.result.Tools, s.result.ToolFlaws = nil, nil
	names, cursors := map[string]bool{}, map[string]bool{}
	var cursor *string
	for range MaxPages {
		read := s.readPage
		if cursor != nil && *cursor == "" {
			read = s.tryPage
		}
		next, err := read(ctx, cursor, names)
		switch {
		case err != nil || next == nil:
			return err
		case cursors[*next] && *next == "":
			return nil
		case cursors[*next]:
			return health.Reason{Cause: health.CauseCursorLoop}
		}
		cursor, cursors[*next] = next, true
	}
	return health.CauseTooManyPages.With(MaxPages)
}

// readPage adds the tools of one page, and gives the cursor of the next, if there is one.
func (s *session) readPage(ctx context.Context, cursor *string, names map[string]bool) (next *string, err error) {
	raw, err := s.call(ctx, "tools/list", params{Cursor: cursor})
	if err != nil {
		return nil, err
	}
	page := members(raw)
	if !isArray(page.get("tools")) || !isComplete(text(page.get("resultType"))) {
		return nil, health.Reason{Cause: health.CauseNoToolsArray}
	}
	definitions := split(page.get("tools"))
	s.result.Tools = slices.Grow(s.result.Tools, len(definitions))
	for _, definition := range definitions {
		s.addTool(definition, names)
	}
	s.noteMalformed(health.StageList, page.invalid(pageFields))
	if isString(page.get("nextCursor")) {
		next = new(text(page.get("nextCursor")))
	}
	return next, nil
}

// tryPage follows an empty cursor. That can lead to a real page, but most servers mean "the end" by it, and
// then refuse it or start over. Neither is a fault.
func (s *session) tryPage(ctx context.Context, cursor *string, names map[string]bool) (next *string, err error) {
	known, duplicate := len(names), s.result.DuplicateTool
	next, err = s.readPage(ctx, cursor, names)
	s.result.DuplicateTool = duplicate
	if errors.Is(err, errSlotTaken) {
		return nil, err
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	if len(names) == known {
		return nil, nil
	}
	return next, nil
}

func (s *session) addTool(definition json.RawMessage, names map[string]bool) {
	tool := members(definition)
	name := text(tool.get("name"))
	if !isString(tool.get("name")) {
		s.noteFlaw(ToolFlaw{spec.NoName, "#" + strconv.Itoa(len(names)+1), "name"})
		return
	}
	fields := legacyTool
	if s.revision == modernRevision {
		fields = modernTool
	}
	for _, f := range fields {
		if value := tool.get(f.name); !f.is(value) {
			s.noteFlaw(ToolFlaw{flawOf(f, value), name, f.name})
		}
	}
	if names[name] {
		if s.result.DuplicateTool == "" {
			s.result.DuplicateTool = name
		}
		return
	}
	names[name] = true
	s.result.Tools = append(s.result.Tools, Tool{Name: name, Description: text(tool.get("description")), Definition: definition})
}

func (s *session) noteFlaw(flaw ToolFlaw) {
	if !slices.ContainsFunc(s.result.ToolFlaws, func(known ToolFlaw) bool { return known.Kind == flaw.Kind }) {
		s.result.ToolFlaws = append(s.result.ToolFlaws, flaw)
	}
}
