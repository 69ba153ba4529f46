package i18n

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"mcptray/internal/health"
)

// Each line of these files has a cause or an advice as commit cc1dba3 stores it, and then the English that it shows for it.

func TestEveryStoredCauseReadsAsReleased(t *testing.T) {
	readsAsReleased(t, "testdata/causes-cc1dba3.tsv", 204, func(r health.Reason) string {
		return strings.TrimSuffix(English.Detail(r)+"\t"+English.Hint(r), "\t")
	})
}

func TestEveryStoredAdviceReadsAsReleased(t *testing.T) {
	readsAsReleased(t, "testdata/advice-cc1dba3.tsv", 172, English.Remedy)
}

func readsAsReleased[T any](t *testing.T, file string, count int, words func(T) string) {
	content, err := os.ReadFile(file)
	lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	if err != nil || len(lines) != count {
		t.Fatalf("%d lines, want %d: %v", len(lines), count, err)
	}
	for _, line := range lines {
		text, want, _ := strings.Cut(line, "\t")
		stored := []byte(text)
		for _, when := range []string{"as released", "saved again"} {
			var value T
			if err := json.Unmarshal(stored, &value); err != nil {
				t.Fatalf("%s, %s: %v", stored, when, err)
			}
			if got := words(value); got != want {
				t.Errorf("%s, %s:\n got %q\nwant %q", stored, when, got, want)
			}
			stored, _ = json.Marshal(value)
		}
	}
}
