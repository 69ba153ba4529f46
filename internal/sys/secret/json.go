package secret

import (
	"encoding/json"
	"slices"
)

// WithJSON returns a mask that also hides the secrets among a JSON value's strings, each judged with the key above it.
func (m Mask) WithJSON(encoded json.RawMessage) Mask {
	m.values = slices.Clone(m.values)
	m.addJSON("", encoded)
	m.compact()
	return m
}

func (m *Mask) addJSON(key string, encoded json.RawMessage) {
	var (
		text    string
		items   []json.RawMessage
		members map[string]json.RawMessage
	)
	switch {
	case json.Unmarshal(encoded, &text) == nil:
		m.addValue(key, text)
	case json.Unmarshal(encoded, &items) == nil:
		for _, item := range items {
			m.addJSON(key, item)
		}
	case json.Unmarshal(encoded, &members) == nil:
		for name, member := range members {
			m.addJSON(name, member)
		}
	}
}
