package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/pattern"
)

// byTools gives the rules that the entry's tools break, each with the first tool that does. A tool that the entry
// switches off breaks none.
func byTools(e spec.Entry, listed []check.Tool) (refusals, doubts []health.Reason) {
	var tools []*tool
	for _, t := range listed {
		if e.Tools.Admits(t.Name) {
			tools = append(tools, &tool{Tool: t, client: e.Client.Title()})
		}
	}
	add := func(reason health.Reason, doubtful bool) {
		reason.Stage = health.StageList
		switch {
		case slices.ContainsFunc(refusals, func(known health.Reason) bool { return known.Cause == reason.Cause }):
		case doubtful:
			doubts = append(doubts, reason)
		default:
			refusals = append(refusals, reason)
		}
	}
	for _, rule := range e.Declared().ToolRules {
		for _, t := range tools {
			if reason := t.breach(rule, e.Name); !reason.IsZero() {
				add(reason, rule.Doubtful)
				break
			}
		}
	}
	if limit := e.Declared().ToolLimit; limit.Most > 0 && len(tools) > limit.Most {
		add(health.CauseTooManyTools.With(len(tools), e.Client.Title(), limit.Most), limit.Doubtful)
	}
	return refusals, doubts
}

var (
	plainName      = pattern.New(`^[a-zA-Z0-9_-]+$`)
	plainParameter = pattern.New(`^[a-zA-Z0-9_.-]{1,64}$`)
)

// breach gives the reason why a server's tool breaks a rule, or the zero value.
func (t *tool) breach(rule spec.ToolRule, server string) health.Reason {
	switch rule.Kind {
	case spec.PlainName:
		if !plainName.In(t.Name) {
			return health.CauseToolName.With(t.Name, t.client)
		}
	case spec.NameLength:
		name := strings.NewReplacer("{server}", server, "{tool}", t.Name).Replace(rule.Form)
		if utf8.RuneCountInString(name) > rule.Limit {
			return health.CauseToolNameLong.With(name, t.client, rule.Limit)
		}
	case spec.CombinedNameLength:
		if utf8.RuneCountInString(server+t.Name) > rule.Limit {
			return health.CauseToolNameLong.With(server+":"+t.Name, t.client, rule.Limit)
		}
	case spec.PlainParameters:
		for name := range t.input().properties() {
			if !plainParameter.In(name) {
				return t.fault(health.CauseToolParameter, name)
			}
		}
	case spec.NoRootUnion:
		for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
			if t.input().has(keyword) {
				return t.fault(health.CauseToolUnion, keyword)
			}
		}
	case spec.ArraysHaveItems:
		return t.faultWhere(health.CauseToolArray, func(s schema) bool { return s["type"] == "array" && !s.has("items") })
	case spec.ValidSchema:
		return t.faultWhere(health.CauseToolSchema, func(s schema) bool {
			name, named := s["type"].(string)
			_, requiredIsSwitch := s["required"].(bool)
			return requiredIsSwitch || named && !slices.Contains(schemaTypes, name)
		})
	}
	return health.Reason{}
}

var schemaTypes = []string{"object", "array", "string", "number", "integer", "boolean", "null"}

// NoteCrowding adds a note to the rows of a client whose servers pass its limit on tools only together. Which of
// them loses tools is the client's choice, so none changes its state. entriesOf gives the entries behind a row.
func NoteCrowding(rows []health.Server, entriesOf func(row int) []spec.Entry) {
	type user struct {
		client  health.Client
		profile string
		most    int
	}
	totals, members := map[user]int{}, map[user][]int{}
	for i, row := range rows {
		for _, e := range entriesOf(i) {
			limit := e.Declared().ToolLimit
			// Projects are open one at a time, so only the servers that are always there add up for certain.
			if limit.Doubtful || e.Project != "" || row.ToolCount == nil {
				continue
			}
			if count := e.Tools.AtLeast(*row.ToolCount); count > 0 && count <= limit.Most {
				key := user{e.Client, e.Profile, limit.Most}
				totals[key], members[key] = totals[key]+count, append(members[key], i)
			}
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(totals), func(a, b user) int { return cmp.Compare(a.client, b.client) }) {
		if totals[key] <= key.most {
			continue
		}
		note := health.CauseCrowded.With(totals[key], key.client.Title(), key.most)
		for _, i := range members[key] {
			rows[i].Notes = appendNew(slices.Clip(rows[i].Notes), note) // clipped, as the outcome's own notes are shared
		}
	}
}
