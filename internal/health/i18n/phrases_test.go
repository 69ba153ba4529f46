package i18n

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
)

var (
	place    = regexp.MustCompile(`\{[a-zA-Z]+\}`)
	cyrillic = regexp.MustCompile(`\p{Cyrillic}`)
	// An English word, as opposed to a name or an abbreviation.
	englishWord = regexp.MustCompile(`\b[A-Za-z][a-z]+\b`)
	mixedWord   = regexp.MustCompile(`[a-zA-Z]\p{Cyrillic}|\p{Cyrillic}[a-zA-Z]`)
)

func places(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(place.FindAllString(text, -1))))
}

const Russian Language = "ru"

func russianFault(en, ru string) string {
	switch {
	case cyrillic.MatchString(en):
		return "the English has Russian letters"
	case !cyrillic.MatchString(ru) && englishWord.MatchString(place.ReplaceAllString(strings.ReplaceAll(ru, "mcptray", ""), "")):
		return "the Russian is not translated"
	case mixedWord.MatchString(ru):
		return "a word mixes alphabets"
	case strings.Contains(ru, "онфигураци"):
		return "to a 1C developer that word means their application"
	}
	return ""
}

func TestEveryCatalogHasTheSamePhrasesAndPlaces(t *testing.T) {
	english := messages(t, English)
	for _, l := range Languages() {
		translated := messages(t, l)
		for key := range translated {
			if english[key] == nil {
				t.Errorf("%s has %s, which English lacks", l, key)
			}
		}
		for key, original := range english {
			message := translated[key]
			if message == nil || message.Other == "" {
				t.Errorf("%s lacks %s", l, key)
				continue
			}
			for _, form := range []string{message.One, message.Few, message.Many, message.Other} {
				if form != "" && !slices.Equal(places(form), places(original.Other)) {
					t.Errorf("%s: the places of %s differ", l, key)
				}
			}
			if l != Russian {
				continue
			}
			if fault := russianFault(original.Other, message.Other); fault != "" {
				t.Errorf("%s: %s", key, fault)
			}
			if original.One != "" && slices.Contains([]string{message.One, message.Few, message.Many}, "") {
				t.Errorf("%s lacks a Russian plural form", key)
			}
		}
	}
}

func TestFaultyRussianIsRecognised(t *testing.T) {
	for _, pair := range [][2]string{{"Quit", "Quit"}, {"Выход", "Выход"}, {"Quit", "Вы" + "x" + "од"}, {"config", "конфигурация"}} {
		if russianFault(pair[0], pair[1]) == "" {
			t.Errorf("%q passes", pair)
		}
	}
}

func TestEveryPhraseAndAdviceIsInTheCatalog(t *testing.T) {
	english := messages(t, English)
	for key, where := range declared(t, ".", "Phrase") {
		if english[key] == nil {
			t.Errorf("%s: no words for %s", where, key)
		}
	}
	advice := declared(t, "..", "Advice")
	for code, where := range advice {
		if english["advice."+code] == nil {
			t.Errorf("%s: no words for %s", where, code)
		}
	}
	for key := range english {
		code, isAdvice := strings.CutPrefix(key, "advice.")
		if _, known := advice[code]; isAdvice && !known {
			t.Errorf("%s has words but no constant", key)
		}
	}
}

func TestEveryCauseHasWordsWithAllPlacesFilled(t *testing.T) {
	english, causes := messages(t, English), declared(t, "..", "Cause")
	for code, where := range causes {
		cause := health.Cause(code)
		if english[string(detailOf(cause))] == nil {
			t.Errorf("%s: %s has no words", where, cause)
		}
		for _, l := range Languages() {
			for _, stage := range []health.Stage{"", health.StageList} {
				note := l.Note(health.Reason{Cause: cause, Stage: stage, Subject: "S", Text: "T", Number: 404, Wait: time.Second})
				if place.MatchString(note) || strings.Contains(note, "\n") || regexp.MustCompile(` [ :;,)]`).MatchString(note) {
					t.Errorf("%s reads %q", cause, note)
				}
			}
		}
	}
	for key := range english {
		parts := strings.Split(key, ".")
		if _, known := causes[parts[1]]; parts[0] == "cause" && !known {
			t.Errorf("%s has words but no constant", key)
		}
	}
}

func TestTheStatesPageListsExactlyTheCauses(t *testing.T) {
	page, err := os.ReadFile("../../../docs/states.md")
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\| [^|]").FindAllSubmatch(page, -1) {
		listed[string(row[1])] = true
	}
	want := []string{string(health.OK), string(health.Warn), string(health.Dead), string(health.Off), string(health.Skipped)}
	for cause := range declared(t, "..", "Cause") {
		want = append(want, cause)
	}
	for _, code := range want {
		if !listed[code] {
			t.Errorf("docs/states.md has no row for %s", code)
		}
		delete(listed, code)
	}
	for code := range listed {
		t.Errorf("docs/states.md has a row for %s, which does not exist", code)
	}
}
