package settings

import (
	"os"
	"path/filepath"
	"testing"

	"mcptray/internal/clients/spec"
)

func TestACallIsTakenWholeOrNotAtAll(t *testing.T) {
	for written, want := range map[string]string{
		"me":                         "me {}",
		"{tool: me, arguments: }":    "me {}",
		"{tool: me, arguments: [1]}": "",
		"{tool: me, args: {dry: 1}}": "",
		"{arguments: {}}":            "",
		"[me]":                       "",
		"true":                       "",

		"{tool: q, arguments: {id: 12345678901234567890, s: '1', l: [true, null, {}]}}": `q {"id":12345678901234567890,` +
			`"l":[true,null,{}],"s":"1"}`,
		"{tool: q, arguments: {zip: 007}}": "",
	} {
		file := File{Path: filepath.Join(t.TempDir(), "config.yaml")}
		if err := os.WriteFile(file.Path, []byte("servers:\n  a:\n    call: "+written), 0o600); err != nil {
			t.Fatal(err)
		}
		set, problems := file.Read()
		got := ""
		if call := set.Granted(spec.Entry{Name: "a"}).Call; call != nil {
			got = call.Tool + " " + string(call.Arguments)
		}
		if got != want || (len(problems) == 1) != (want == "") {
			t.Errorf("%s: got %q and %v, want %q", written, got, problems, want)
		}
	}
}
