package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcptray/internal/health/i18n"
)

// localizeHelp takes the descriptions of commands and flags from the catalog. It does so only when they are shown,
// since the language may be set in a file that a flag names.
func localizeHelp(root *cobra.Command, language func() i18n.Language) {
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		l := language()
		describe(root, l)
		fmt.Print(helpText(cmd, l))
	})
	if slices.Contains(os.Args, cobra.ShellCompRequestCmd) { // completions show descriptions too
		root.InitDefaultHelpCmd()
		root.InitDefaultCompletionCmd()
		describe(root, language())
	}
}

func describe(cmd *cobra.Command, l i18n.Language) {
	path := cmd.CommandPath()
	words := l.Command(path)
	cmd.Short, cmd.Long, cmd.Example = words.Short, words.Long, words.Example
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = l.Flag(path, flag.Name) })
	for _, child := range cmd.Commands() {
		describe(child, l)
	}
}

func helpText(cmd *cobra.Command, l i18n.Language) string {
	sections := []string{cmp.Or(cmd.Long, cmd.Short)}
	add := func(heading i18n.Phrase, body string) {
		if body != "" {
			sections = append(sections, l.Say(heading)+":\n"+strings.TrimRight(body, "\n"))
		}
	}
	add(i18n.UsageHeading, usageLines(cmd))
	add(i18n.UsageExamples, cmd.Example)
	add(i18n.UsageCommands, commandLines(cmd))
	for i, flags := range groupFlags(cmd) {
		add(flagGroups[i].heading, flags.FlagUsages())
	}
	if cmd.HasAvailableSubCommands() {
		sections = append(sections, l.Say(i18n.UsageMore, "command", cmd.CommandPath()))
	}
	return strings.Join(sections, "\n\n") + "\n"
}

// flagGroups are the headings of the help. The first takes the flags that no other names.
var flagGroups = []struct {
	heading i18n.Phrase
	flags   string
}{
	{i18n.UsageFlags, ""},
	{i18n.UsageServerFlags, "config client profile project demo"},
	{i18n.UsageTimeoutFlags, "timeout stdio-timeout"},
	{i18n.UsageMonitorFlags, "interval listen metrics-listen at-login"},
	{i18n.UsageEDTFlags, "edt-roots edt-timeout no-edt no-scan"},
}

// sharedFlagsUsed has the commands that heed only some of the root's flags. The others still parse, so that one set of
// flags serves every command.
var sharedFlagsUsed = map[string]string{
	"list":   "settings config client profile project demo",
	"why":    "settings config client profile project demo timeout stdio-timeout",
	"tools":  "settings config client profile project demo timeout stdio-timeout",
	"login":  "settings config client profile project timeout",
	"logout": "settings config client profile project",
	"status": "client", "alerts": "settings", "refresh": "", "quit": "", "version": "", "help": "", "dsh-plugin": "", "completion": "",
	"autostart": "settings config client profile project timeout stdio-timeout edt-roots edt-timeout no-edt no-scan",
}

func groupFlags(cmd *cobra.Command) []pflag.FlagSet {
	groups := make([]pflag.FlagSet, len(flagGroups))
	add := func(flag *pflag.Flag) {
		group := 0
		for i := range flagGroups {
			if slices.Contains(strings.Fields(flagGroups[i].flags), flag.Name) {
				group = i
			}
		}
		groups[group].AddFlag(flag)
	}
	cmd.LocalFlags().VisitAll(add)
	name, _, _ := strings.Cut(strings.TrimPrefix(cmd.CommandPath(), "mcptray "), " ")
	used, limited := sharedFlagsUsed[name]
	cmd.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if !limited || slices.Contains(strings.Fields(used), flag.Name) {
			add(flag)
		}
	})
	return groups
}

func usageLines(cmd *cobra.Command) (lines string) {
	if cmd.Runnable() {
		lines += "  " + cmd.UseLine() + "\n"
	}
	if cmd.HasAvailableSubCommands() {
		lines += "  " + cmd.CommandPath() + " COMMAND\n"
	}
	return lines
}

func commandLines(cmd *cobra.Command) (lines string) {
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			lines += fmt.Sprintf("  %-*s %s\n", child.NamePadding(), child.Name(), child.Short)
		}
	}
	return lines
}
