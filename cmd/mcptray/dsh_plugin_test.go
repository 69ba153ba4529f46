package main

import (
	"testing"

	"mcptray/internal/launch"
)

func TestInstallCommandSurvivesWindowsShells(t *testing.T) {
	const profile, add = "/Users/Иван Петров/.dsh/profiles/web", "dsh plugin --profile web add "
	for folder, want := range map[string]string{
		"/Tools/pill":                  add + "/Tools/pill",
		"/Users/Иван Петров/.dsh/pill": add + `"dsh-mcptray@link:../../pill"`,
		"/Users/Иван Петров/my pill":   "",
		"/Tools/R&D":                   "",
	} {
		if got := installCommand(launch.Windows, profile, folder); got != want {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
}
