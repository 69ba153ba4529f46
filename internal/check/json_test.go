package check

import (
	"bytes"
	"encoding/json"
	"testing"
)

// The standard library is the judge of what an object holds.
func FuzzMembers(f *testing.F) {
	for _, seed := range []string{
		`{}`, `{ "a" : 1 , "b" : [ 2, {"c": null} ] }`, `{"a":1,"a":2}`, `{"\u0061":1,"A":"\ud800"}`, "{\"a\":\"\xff\"}",
		`{"a":1}x`, `{"a":1]`, `{"a"}`, `{"a":}`, `{"a":1,}`, `{1:2}`, `{"a":1`, `{"a":tru}`, `{`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.TrimSpace(data)
		var want map[string]json.RawMessage
		_ = json.Unmarshal(data, &want)
		got := map[string]json.RawMessage{}
		for name, value := range members(data).all {
			got[text(name)] = value
		}
		if len(got) != len(want) || want["a"] != nil && !bytes.Equal(members(data).get("a"), want["a"]) {
			t.Fatalf("got %q, want %q", got, want)
		}
		for name, value := range want {
			if !bytes.Equal(got[name], value) {
				t.Errorf("%q is %q, want %q", name, got[name], value)
			}
		}
	})
}
