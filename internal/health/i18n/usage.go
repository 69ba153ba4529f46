package i18n

import "strings"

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
