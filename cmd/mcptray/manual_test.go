package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mcptray/internal/roster/settings"
)

// manualPages gives the text of each page by its path.
func manualPages(t *testing.T, patterns ...string) map[string]string {
	pages := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob("../../" + pattern)
		if len(paths) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return pages
}

// found gives the first group of each match in the pages, with the page that has it.
func found(t *testing.T, pages map[string]string, pattern string) (matches []struct{ page, text string }) {
	for page, text := range pages {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			matches = append(matches, struct{ page, text string }{page, match[1]})
		}
	}
	if len(matches) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return matches
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t, "*.md", "docs/*/*.md")
	heading, notInAnchor := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\d _-]`)
	anchors := map[string]bool{}
	for page, text := range pages {
		for _, match := range heading.FindAllStringSubmatch(text, -1) {
			anchors[page+"#"+strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")] = true
		}
	}
	for _, link := range found(t, pages, `\]\(([^):]+)\)`) {
		file, anchor, _ := strings.Cut(link.text, "#")
		target := link.page
		if file != "" {
			target = filepath.Join(filepath.Dir(link.page), file)
		}
		if _, err := os.Stat(target); err != nil || anchor != "" && !anchors[target+"#"+anchor] {
			t.Errorf("%s has a broken link to %s", link.page, link.text)
		}
	}
}

func TestTheGuidesCommandsExist(t *testing.T) {
	const command = "(?m)(?:^|[`\"(]|bin/|\\$ )mcptray ([a-z-][^`|\n)#}]*)"
	for _, example := range found(t, manualPages(t, "*.md", "docs/guide/*.md"), command) {
		words := strings.Fields(strings.TrimSuffix(example.text, `"`))
		cmd, rest, err := describedRoot().Find(words)
		if err == nil {
			err = cmd.ParseFlags(rest)
		}
		// A line of prose may begin with the name too.
		isProse := !cmd.HasParent() && !strings.HasPrefix(words[0], "-") && len(words) > 3
		if !isProse && (err != nil || !cmd.HasParent() && cmd.Flags().NArg() > 0) {
			t.Errorf("%s: mcptray %s: %v", example.page, example.text, err)
		}
	}
}

func TestTheGuidesSettingsAreValid(t *testing.T) {
	t.Setenv("HOOK_TOKEN", "dummy")
	for _, example := range found(t, manualPages(t, "docs/guide/*.md"), "(?s)```yaml\n(.*?)```") {
		file := settings.File{Path: filepath.Join(t.TempDir(), "config.yaml"), Required: true}
		if err := os.WriteFile(file.Path, []byte(example.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if read, problems := file.Read(); len(problems) > 0 || len(read.Servers)+len(read.Alerts) == 0 {
			t.Errorf("%s:\n%s\nhas no effect, or problems: %+v", example.page, example.text, problems)
		}
	}
}
