package entry_test

import (
	"os"
	"regexp"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/words"
)

func TestEveryCauseIsWordedInBothLanguages(t *testing.T) {
	source, err := os.ReadFile("causes.go")
	codes := regexp.MustCompile(`check\.Cause = "(.+?)"`).FindAllSubmatch(source, -1)
	if len(codes) == 0 {
		t.Fatal("no causes found", err)
	}
	for _, code := range codes {
		reason := check.Reason{Cause: check.Cause(code[1])}
		if words.English.Detail(reason) == words.Russian.Detail(reason) {
			t.Errorf("%s is not worded in both", reason.Cause)
		}
	}
}
