package i18n

import "strings"

// The frame of the help.
const (
	HelpUsage       Phrase = "usage.heading"
	HelpExamples    Phrase = "usage.examples"
	HelpCommands    Phrase = "usage.commands"
	HelpFlags       Phrase = "usage.flags"
	HelpGlobalFlags Phrase = "usage.global-flags"
	HelpMore        Phrase = "usage.more"
)

// Mistakes on the command line.
const (
	SeeHelp        Phrase = "usage.see-help"
	UnknownCommand Phrase = "usage.unknown-command"
	DidYouMean     Phrase = "usage.did-you-mean"
	UnknownFlag    Phrase = "usage.unknown-flag"
	FlagNeedsValue Phrase = "usage.flag-needs-value"
	BadFlagValue   Phrase = "usage.bad-flag-value"
	ExtraArgument  Phrase = "usage.extra-argument"
	NeedsArgument  Phrase = "usage.needs-argument"
	BadArgument    Phrase = "usage.bad-argument"
	IsAConfig      Phrase = "usage.is-a-config"
)

// What is wrong with a value.
const (
	WantValue    Phrase = "usage.want-value"
	WantBool     Phrase = "usage.want-bool"
	WantDuration Phrase = "usage.want-duration"
	WantAtLeast  Phrase = "usage.want-at-least"
	WantPorts    Phrase = "usage.want-ports"
	WantAddress  Phrase = "usage.want-address"
	WantLoopback Phrase = "usage.want-loopback"
	WantOneOf    Phrase = "usage.want-one-of"
)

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
