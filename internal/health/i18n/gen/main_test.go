package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestThePhrasesAreGeneratedFromTodaysCatalog(t *testing.T) {
	want, err := generate("..")
	got, _ := os.ReadFile("../phrases.go")
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("run go generate ./internal/health/i18n (%v)", err)
	}
}

func TestEveryPhraseIsUsed(t *testing.T) {
	used := map[string]bool{}
	words := regexp.MustCompile(`\w+\.[a-z][\w-]*|\w+`)
	for _, folder := range []string{"../../..", "../../../../cmd"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			isSource := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") && filepath.Base(path) != "phrases.go"
			if isSource || strings.HasSuffix(path, ".html") {
				content, _ := os.ReadFile(path)
				for _, word := range words.FindAllString(string(content), -1) {
					used[word] = true
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	phrases, _ := os.ReadFile("../phrases.go")
	for _, phrase := range regexp.MustCompile(`(\w+) +Phrase = "(.+)"`).FindAllStringSubmatch(string(phrases), -1) {
		if !used[phrase[1]] && !used[phrase[2]] {
			t.Errorf("nothing says %s", phrase[2])
		}
	}
}
