package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcptray/internal/health/i18n"
)

func TestEveryCommandAndFlagIsDescribed(t *testing.T) {
	root := newRoot(&options{})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	describe(root, i18n.English)
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Short == "" {
			t.Errorf("%s has no description", cmd.CommandPath())
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Usage == "" {
				t.Errorf("%s --%s has no description", cmd.CommandPath(), flag.Name)
			}
		})
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(root)
}

func TestHelpAndUsageErrorsAreInTheUsersLanguage(t *testing.T) {
	user := newUser(t)
	user.WriteSettings("language: ru\n")
	user.Write("english.yaml", "language: en\n")
	for _, c := range []struct {
		args string
		code int
		says string
	}{
		{"--help", 0, "Команды:"},
		{"help check", 0, "Код завершения"},
		{"check --help", 0, "--out FILE"},
		{"check --settings english.yaml --help", 0, "Exit code"},
		{"__complete ch", 0, "check\tПроверить"},
		{"chek", 2, "возможно, нужна check"},
		{"list --nope", 2, "неизвестный флаг --nope\nСправка: mcptray list --help"},
		{"list --config", 2, "--config нужно значение"},
		{"list --json=maybe", 2, "true или false"},
		{"list extra", 2, "лишний аргумент «extra»"},
		{"watch --interval 1s", 2, "не меньше 15s"},
		{"login", 2, "login NAME"},
		{"autostart maybe", 2, "on, off, status"},
	} {
		ending := user.Run(strings.Fields(c.args)...)
		if ending.Code != c.code || !strings.Contains(ending.Stdout+ending.Stderr, c.says) {
			t.Errorf("%s: got %+v, want code %d and %q", c.args, ending, c.code, c.says)
		}
	}
}
