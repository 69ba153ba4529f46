package i18n

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const settingVariable = "WORDS_TEST_SETTING"

// The system's language is read once, so each case needs a process of its own.
func TestMain(m *testing.M) {
	if setting, ok := os.LookupEnv(settingVariable); ok {
		fmt.Print(Choose(setting))
		return
	}
	os.Exit(m.Run())
}

func TestTheLocaleChoosesTheLanguageUnlessItIsSet(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for environment, want := range map[string]Language{
		"":                          English,
		"LANG=ru_RU.UTF-8":          Russian,
		"LANG=ru_UA":                Russian,
		"LANG=de_DE.UTF-8":          English,
		"LANG=ru_RU.UTF-8 LC_ALL=C": English,
		"LANG=en_US.UTF-8 LC_MESSAGES=ru_RU.UTF-8":    Russian,
		"LANG=en_US.UTF-8 LANGUAGE=ru:en":             Russian,
		"LANG=ru_RU.UTF-8 " + settingVariable + "=en": English,
	} {
		cmd := exec.CommandContext(t.Context(), self)
		cmd.Env = append([]string{settingVariable + "=", "GORACE=atexit_sleep_ms=0"}, strings.Fields(environment)...)
		if got, err := cmd.Output(); Language(got) != want {
			t.Errorf("with %q: got %q, %v; want %s", environment, got, err, want)
		}
	}
}
