package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// NoteCrowding adds a note to the rows of a client whose servers pass its limit on tools only together. Which of
// them loses tools is the client's choice, so none changes its state. entriesOf gives the entries behind a row.
func NoteCrowding(rows []health.Server, entriesOf func(row int) []spec.Entry) {
	type user struct {
		client  health.Client
		profile string
	}
	totals, members := map[user]int{}, map[user][]int{}
	for i, row := range rows {
		for _, e := range entriesOf(i) {
			limit, limited := toolLimits[e.Client]
			// Projects are open one at a time, so only the servers that are always there add up for certain.
			if !limited || limit.doubtful || e.Project != "" || row.ToolCount == nil {
				continue
			}
			if count := e.Tools.AtLeast(*row.ToolCount); count > 0 && count <= limit.most {
				key := user{e.Client, e.Profile}
				totals[key], members[key] = totals[key]+count, append(members[key], i)
			}
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(totals), func(a, b user) int { return cmp.Compare(a.client, b.client) }) {
		most := toolLimits[key.client].most
		if totals[key] <= most {
			continue
		}
		note := health.Reason{Cause: health.CauseCrowded, Subject: strconv.Itoa(totals[key]), Text: key.client.Title(), Number: most}
		for _, i := range members[key] {
			rows[i].Notes = appendNew(slices.Clip(rows[i].Notes), note) // clipped, as the outcome's own notes are shared
		}
	}
}
