package roster

import (
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/safetext"
	"mcptray/internal/sys/secret"
)

// noteDifferences names, for each entry, the keys on which the entries of its name disagree. It never names a value.
func (r *Roster) noteDifferences() {
	namesakes := make(map[string][]Place, len(r.Places))
	for _, place := range r.Places {
		name := place.Entry().Name
		namesakes[name] = append(namesakes[name], place)
	}
	for _, places := range namesakes {
		var keys []string
		for _, place := range places[1:] {
			keys = append(keys, differingKeys(places[0].Entry().Launch, place.Entry().Launch)...)
		}
		slices.Sort(keys)
		keys = slices.Compact(keys)
		for _, place := range places {
			place.Server.Uses[place.Index].Differs = keys
		}
	}
}

func differingKeys(a, b spec.Launch) (keys []string) {
	for key, same := range map[string]bool{
		"transport": a.Transport == b.Transport, "command": a.Command == b.Command, "args": slices.Equal(a.Args, b.Args),
		"cwd": a.Cwd == b.Cwd, "url": a.URL == b.URL,
	} {
		if !same {
			keys = append(keys, key)
		}
	}
	return slices.Concat(keys, differingNames("env.", a.Env, b.Env), differingNames("headers.", canonical(a.Headers), canonical(b.Headers)))
}

func differingNames(prefix string, a, b map[string]string) (keys []string) {
	const nameLimit = 60
	for _, name := range slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))) {
		first, inFirst := a[name]
		second, inSecond := b[name]
		if first == second && inFirst == inSecond {
			continue
		}
		if end := strings.IndexAny(name, ":="); end >= 0 { // the value was pasted into the name
			name = name[:end]
		}
		keys = append(keys, prefix+safetext.Line(secret.Mask{}.Text(name), nameLimit))
	}
	return keys
}

func canonical(headers map[string]string) map[string]string {
	byName := make(map[string]string, len(headers))
	for name, value := range headers {
		byName[http.CanonicalHeaderKey(name)] = value
	}
	return byName
}

// tellApart gives servers that share a name labels that differ: by client where that
// is enough, then by profile or project, then by number.
func tellApart(servers []*Server) {
	qualifiers := []func(s *Server, position int) string{
		func(s *Server, _ int) string { return s.Entries[0].Client.Title() },
		func(s *Server, _ int) string {
			e := s.Entries[0]
			place := e.Profile
			if e.Project != "" {
				place = e.Project
			}
			if place == "" {
				return e.Client.Title()
			}
			return e.Client.Title() + ", " + safetext.Line(filepath.Base(place), 30)
		},
		func(s *Server, position int) string {
			return s.Entries[0].Client.Title() + " " + strconv.Itoa(position+1)
		},
	}
	namesakes := make(map[string][]*Server, len(servers))
	for _, server := range servers {
		namesakes[server.Label] = append(namesakes[server.Label], server)
	}
	for name, group := range namesakes {
		for i := 0; len(group) > 1 && i < len(qualifiers); i++ {
			labels := map[string]bool{}
			for position, server := range group {
				server.Label = name + " (" + qualifiers[i](server, position) + ")"
				labels[server.Label] = true
			}
			if len(labels) == len(group) {
				break
			}
		}
	}
}
