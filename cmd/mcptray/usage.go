package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcptray/internal/health/i18n"
)

// A usageError is a mistake on the command line. Its text points to the command's help.
type usageError struct {
	cause   error
	command *cobra.Command
}

func (u usageError) Error() string { return u.text(i18n.English) }

func (u usageError) text(l i18n.Language) string {
	return usageText(u.cause, l) + "\n" + l.Say(i18n.UsageSeeHelp, "command", u.command.CommandPath())
}

func usageText(err error, l i18n.Language) string {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return l.Say(i18n.UsageUnknownFlag, "flag", asTyped(unknown.GetSpecifiedName(), unknown.GetSpecifiedShortnames()))
	}
	if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return l.Say(i18n.UsageUnknownFlag, "flag", malformed.GetSpecifiedFlag())
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return l.Say(i18n.UsageFlagNeedsValue, "flag", "--"+bare.GetFlag().Name)
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		why := l.Error(bad.Unwrap())
		if bad.GetFlag().Value.Type() == "bool" {
			why = l.Say(i18n.UsageWantBool)
		}
		return l.Say(i18n.UsageBadFlagValue, "flag", "--"+bad.GetFlag().Name, "value", bad.GetValue(), "why", why)
	}
	return l.Error(err)
}

func asTyped(name, shorthands string) string {
	if shorthands != "" {
		return "-" + shorthands
	}
	return "--" + name
}

func newUsageError(cmd *cobra.Command, phrase i18n.Phrase, pairs ...string) error {
	return usageError{cause: i18n.NewError(phrase, pairs...), command: cmd}
}

// noArguments refuses any argument. Where there are subcommands, it treats one as a mistyped subcommand.
func noArguments(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return nil
	case !cmd.HasSubCommands():
		return newUsageError(cmd, i18n.UsageExtraArgument, "word", args[0])
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return newUsageError(cmd, i18n.UsageDidYouMean, "word", args[0], "command", near[0])
	}
	return newUsageError(cmd, i18n.UsageUnknownCommand, "word", args[0])
}

// oneArgument wants one of the command's ValidArgs, if it has any.
func oneArgument(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return newUsageError(cmd, i18n.UsageNeedsArgument, "usage", cmd.Use)
	case len(args) > 1:
		return newUsageError(cmd, i18n.UsageExtraArgument, "word", args[1])
	case len(cmd.ValidArgs) > 0 && !slices.Contains(cmd.ValidArgs, args[0]):
		return newUsageError(cmd, i18n.UsageBadArgument, "word", args[0], "choices", strings.Join(cmd.ValidArgs, ", "))
	}
	return nil
}
