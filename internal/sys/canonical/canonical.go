// Package canonical gives a JSON Schema one spelling, whatever the order in which it was written.
package canonical

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// JSON gives a definition with its keys and sets in order. Each text in it goes through rewrite, unless that is nil.
func JSON(definition []byte, rewrite func(string) string) []byte {
	var value any // a schema is JSON of any shape
	_ = json.Unmarshal(definition, &value)
	if rewrite != nil {
		value = rewriteTexts(value, rewrite)
	}
	sortSets(value)
	canonical, _ := json.Marshal(value) // what was decoded can be encoded
	return canonical
}

// Members gives nil for anything but an object.
func Members(definition []byte) (byName map[string]json.RawMessage) {
	_ = json.Unmarshal(definition, &byName)
	return byName
}

// Texts gives a definition's strings and keys, sorted and without repeats.
func Texts(definition []byte) (texts []string) {
	JSON(definition, func(text string) string {
		texts = append(texts, text)
		return text
	})
	slices.Sort(texts)
	return slices.Compact(texts)
}

func rewriteTexts(value any, rewrite func(string) string) any {
	switch value := value.(type) {
	case string:
		return rewrite(value)
	case []any:
		for i, item := range value {
			value[i] = rewriteTexts(item, rewrite)
		}
	case map[string]any:
		rewritten := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) { // two keys may become one
			rewritten[rewrite(key)] = rewriteTexts(value[key], rewrite)
		}
		return rewritten
	}
	return value
}

// sortSets orders the arrays that JSON Schema treats as sets: servers that build them
// from hash sets shuffle them at every start.
func sortSets(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			sortSets(item)
		}
	case map[string]any:
		for key, member := range value {
			sortSets(member)
			if set, ok := member.([]any); ok && (key == "required" || key == "enum" || key == "type") {
				slices.SortFunc(set, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
		}
	}
}
