// Package internal has no code. Its test keeps each folder here under a rule on what it may import.
package internal

import (
	"os"
	"slices"
	"testing"

	"gopkg.in/yaml.v3"
)

func TestEveryFolderIsUnderAnImportRule(t *testing.T) {
	content, err := os.ReadFile("../.golangci.yml")
	var config struct {
		Linters struct {
			Settings struct {
				Depguard struct {
					Rules map[string]struct{ Files []string }
				}
			}
		}
	}
	if err != nil || yaml.Unmarshal(content, &config) != nil {
		t.Fatal("cannot read the linter's settings", err)
	}
	rules := config.Linters.Settings.Depguard.Rules
	folders, _ := os.ReadDir(".")
	for _, folder := range folders {
		if name := folder.Name(); folder.IsDir() && !slices.Contains(rules[name].Files, "**/internal/"+name+"/**") {
			t.Errorf("internal/%s is under no depguard rule in .golangci.yml", name)
		}
		delete(rules, folder.Name())
	}
	for name := range rules {
		t.Errorf("the rule %s is for no folder", name)
	}
}
