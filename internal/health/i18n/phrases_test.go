package i18n

import (
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"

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

// placesOf lists the places that a cause or an advice can fill.
func placesOf(args iter.Seq2[string, string], more ...string) (places []string) {
	for name := range args {
		places = append(places, "{"+name+"}")
	}
	return append(places, more...)
}

func TestTheTablesAndTheCatalogAgree(t *testing.T) {
	english, fillable := messages(t, English), map[string][]string{}
	for _, advice := range health.AllAdvice() {
		fillable["advice."+string(advice)] = placesOf(advice.With().Args())
	}
	for _, cause := range health.Causes() {
		fillable[string(detailOf(cause))] = placesOf(cause.With().Args(), "{quote}", "{wait}", "{stage}", "{window}")
	}
	for key := range fillable {
		if english[key] == nil {
			t.Errorf("%s has no words", key)
		}
	}
	for key, message := range english {
		if !strings.HasPrefix(key, "cause.") && !strings.HasPrefix(key, "advice.") {
			continue
		}
		known, hasRow := fillable[strings.Replace(key, ".hint", ".detail", 1)]
		if !hasRow {
			t.Errorf("%s has words but no row", key)
		}
		for _, name := range places(message.Other) {
			if !slices.Contains(known, name) {
				t.Errorf("%s has the place %s, which its row does not name", key, name)
			}
		}
	}
}

func TestEveryCauseReadsAsOneCleanLine(t *testing.T) {
	for _, cause := range health.Causes() {
		for _, l := range Languages() {
			for _, stage := range []health.Stage{"", health.StageList} {
				note := l.Note(cause.With("A", "B", "refused").At(stage).Quoting("Q").After(time.Second))
				if place.MatchString(note) || strings.Contains(note, "\n") || regexp.MustCompile(` [ :;,)]`).MatchString(note) {
					t.Errorf("%s reads %q", cause, note)
				}
			}
		}
	}
}

// messages reads a language's catalog, by key.
func messages(t *testing.T, l Language) map[string]*goi18n.Message {
	byKey := map[string]*goi18n.Message{}
	file := "catalog/" + string(l) + ".toml"
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := goi18n.ParseMessageFileBytes(content, file, map[string]goi18n.UnmarshalFunc{"toml": toml.Unmarshal})
	if err != nil {
		t.Fatal(file, err)
	}
	for _, message := range parsed.Messages {
		byKey[message.ID] = message
	}
	return byKey
}
