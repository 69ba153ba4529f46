// Package i18n puts causes, remedies and counts into words for every surface. Each language
// is one file in the catalog folder.
package i18n

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jeandeaual/go-locale"
	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
	"github.com/pelletier/go-toml/v2"
)

//go:generate go run ./gen

//go:embed catalog/*.toml
var catalogFiles embed.FS

// Language is the code of a language that has a catalog. The zero value is English.
type Language string

// English is the language of JSON and of bug reports, and stands in for a missing phrase.
const English Language = "en"

// A Phrase is the key of one text in the catalogs.
type Phrase string

// catalogs are read at their first use: most runs need one, and some need none.
var catalogs = sync.OnceValue(func() map[Language]func() catalog {
	paths, _ := fs.Glob(catalogFiles, "catalog/*.toml")
	loaders := map[Language]func() catalog{}
	for _, file := range paths {
		l := Language(strings.TrimSuffix(path.Base(file), ".toml"))
		loaders[l] = sync.OnceValue(func() catalog { return load(file) })
	}
	return loaders
})

// A catalog gives the library only the phrases with plural forms: there each takes five times its size.
type catalog struct {
	plain   map[Phrase]string
	counted *goi18n.Localizer
}

func load(file string) catalog {
	content, _ := catalogFiles.ReadFile(file)
	parsed, err := goi18n.ParseMessageFileBytes(content, file, map[string]goi18n.UnmarshalFunc{"toml": toml.Unmarshal})
	if err != nil {
		panic(err) // the files are built in, and a test reads each
	}
	bundle := goi18n.NewBundle(parsed.Tag)
	plain := make(map[Phrase]string, len(parsed.Messages))
	for _, message := range parsed.Messages {
		if message.One == "" {
			plain[Phrase(message.ID)] = message.Other
		} else {
			bundle.MustAddMessages(parsed.Tag, message)
		}
	}
	return catalog{plain: plain, counted: goi18n.NewLocalizer(bundle)}
}

// Languages lists those that have a catalog.
func Languages() []Language { return slices.Sorted(maps.Keys(catalogs())) }

var systemLanguage = sync.OnceValue(func() Language {
	name, _ := locale.GetLanguage()
	if catalogs()[Language(name)] == nil {
		return English
	}
	return Language(name)
})

// Choose gives the language named in the settings, else the system's.
func Choose(setting string) Language {
	if setting == "" {
		return systemLanguage()
	}
	return Language(setting)
}

// Say gives the phrase with its {name} places filled from name, value pairs.
func (l Language) Say(p Phrase, pairs ...string) string {
	return fill(l.lookUp(goi18n.LocalizeConfig{MessageID: string(p)}), pairs...)
}

// Count says a phrase that has an {n}, in the plural form that the number needs.
func (l Language) Count(p Phrase, n int, pairs ...string) string {
	text := l.lookUp(goi18n.LocalizeConfig{MessageID: string(p), PluralCount: n})
	return fill(text, append(pairs, "n", strconv.Itoa(n))...)
}

// lookUp gives "" for a phrase that no catalog has.
func (l Language) lookUp(wanted goi18n.LocalizeConfig) string {
	wanted.TemplateParser = template.IdentityParser{}
	read := catalogs()[l]
	if read == nil {
		return English.lookUp(wanted)
	}
	if text, found := read().plain[Phrase(wanted.MessageID)]; found {
		return text
	}
	text, err := read().counted.Localize(&wanted)
	if err != nil && l != English {
		return English.lookUp(wanted)
	}
	return text
}

// fill never searches a value for places, so a server's text stays text.
func fill(text string, pairs ...string) string {
	if len(pairs) == 0 {
		return text
	}
	marked := make([]string, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		marked[i], marked[i+1] = "{"+pairs[i]+"}", pairs[i+1]
	}
	return strings.NewReplacer(marked...).Replace(text)
}

// An Error is put into words only when it is shown, as the user's language may not be known where it arises.
type Error struct {
	phrase Phrase
	pairs  []string
}

// NewError gives an error that says a phrase, with its places filled from name, value pairs.
func NewError(p Phrase, pairs ...string) error { return &Error{phrase: p, pairs: pairs} }

func (e *Error) Error() string { return English.Say(e.phrase, e.pairs...) }

// Error words any error. Those of the system stay as they are.
func (l Language) Error(err error) string {
	if worded, ok := errors.AsType[*Error](err); ok {
		return l.Say(worded.phrase, worded.pairs...)
	}
	return err.Error()
}

// CommandHelp is the words for one command. Only Short is never empty.
type CommandHelp struct{ Short, Long, Example string }

// Command gives the help of the command at a path such as "mcptray check".
func (l Language) Command(path string) CommandHelp {
	key := "help." + commandKey(path)
	return CommandHelp{Short: l.Say(Phrase(key + ".short")), Long: l.Say(Phrase(key + ".long")), Example: l.Say(Phrase(key + ".example"))}
}

// Flag describes a flag of the command at a path: in that command's own words, or else in those that all commands share.
func (l Language) Flag(path, name string) string {
	if own := l.Say(Phrase("help." + commandKey(path) + ".flag-" + name)); own != "" {
		return own
	}
	return l.Say(Phrase("flag." + name))
}

func commandKey(path string) string {
	return strings.ReplaceAll(strings.TrimPrefix(path, "mcptray "), " ", "-")
}

// SettingsComment explains a group of keys in the settings template.
func (l Language) SettingsComment(name string) string { return l.Say(Phrase("template." + name)) }
