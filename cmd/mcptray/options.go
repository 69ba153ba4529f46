package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"mcptray/internal/app"
	"mcptray/internal/clients"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/roster/settings"
)

// options are the flags that say what to check, and how.
type options struct {
	configs, projects, edtRoots                  []string
	clients                                      []health.Client
	profile, settingsFile, listen, metricsListen string
	timeout, stdioTimeout, edtTimeout, interval  time.Duration
	noEDT, noScan, demo, atLogin                 bool
}

// systemRoot is set by tests, to keep machine-wide configs such as those in /etc out of them.
var systemRoot string

func (o *options) open(ctx context.Context) (*app.Workspace, error) {
	return app.Open(ctx, app.Options{
		SettingsFile: o.settingsFile, Flags: o.overlay, Demo: o.demo, AtLogin: o.atLogin, LoginArgs: o.loginArgs(), SystemRoot: systemRoot,
	})
}

// read gives the configured servers, or only those named.
func (o *options) read(ctx context.Context, names []string) (*app.Workspace, app.Reading, error) {
	w, err := o.open(ctx)
	if err != nil {
		return nil, app.Reading{}, err
	}
	r, err := w.Read(ctx, names...)
	return w, r, err
}

func (o *options) language() i18n.Language { return app.LanguageIn(o.settingsFile) }

func (o *options) addShared(flags *pflag.FlagSet) {
	flags.Func("config", "", pathInto(&o.configs))
	flags.Func("profile", "", o.setProfile)
	flags.Func("client", "", eachOf(o.addClient))
	flags.Func("project", "", pathInto(&o.projects))
	flags.Func("settings", "", func(text string) (err error) {
		o.settingsFile, err = absolute(text)
		return err
	})
	flags.Func("timeout", "", durationInto(&o.timeout, 0))
	flags.Func("stdio-timeout", "", durationInto(&o.stdioTimeout, 0))
	flags.Func("edt-roots", "", eachOf(pathInto(&o.edtRoots)))
	flags.Func("edt-timeout", "", durationInto(&o.edtTimeout, 0))
	flags.BoolVar(&o.noEDT, "no-edt", false, "")
	flags.BoolVar(&o.noScan, "no-scan", false, "")
	flags.BoolVar(&o.demo, "demo", false, "")
}

func (o *options) addMonitoring(flags *pflag.FlagSet) {
	flags.Func("interval", "", durationInto(&o.interval, settings.MinInterval))
	flags.Func("listen", "", func(text string) (err error) {
		o.listen, err = settings.ParseListen(text)
		return err
	})
	flags.Func("metrics-listen", "", func(text string) (err error) {
		o.metricsListen, err = settings.ParseMetricsListen(text)
		return err
	})
	flags.BoolVar(&o.atLogin, "at-login", false, "")
}

func (o *options) setProfile(text string) (err error) {
	o.profile = text
	if text == "" || text == "." || text == ".." || filepath.Base(text) != text {
		o.profile, err = absolute(text)
	}
	return err
}

func (o *options) addClient(text string) error {
	client, err := settings.ParseClient(text)
	o.clients = append(o.clients, client)
	return err
}

func durationInto(into *time.Duration, minimum time.Duration) func(string) error {
	return func(text string) (err error) {
		*into, err = settings.ParseDuration(text, minimum)
		return err
	}
}

func pathInto(into *[]string) func(string) error {
	return func(text string) error {
		path, err := absolute(text)
		*into = append(*into, path)
		return err
	}
}

func eachOf(set func(string) error) func(string) error {
	return func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			if err := set(strings.TrimSpace(text)); err != nil {
				return err
			}
		}
		return nil
	}
}

// absolute also expands ~, which shells leave alone after = or a comma.
func absolute(path string) (string, error) {
	if path == "" {
		return "", i18n.NewError(i18n.UsageWantValue)
	}
	if path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	return filepath.Abs(path)
}

// overlay lays the flags over the settings.
func (o *options) overlay(set *settings.Settings) {
	set.Only, set.Profile, set.Listen = o.configs, cmp.Or(o.profile, set.Profile), cmp.Or(o.listen, set.Listen)
	if len(o.clients) > 0 || o.profile != "" {
		set.Clients = o.clients
		if len(o.clients) == 0 {
			set.Clients = []health.Client{clients.DSH}
		}
		if o.profile == "" && !slices.Contains(o.clients, clients.DSH) {
			set.Profile = ""
		}
		if !slices.Contains(o.clients, health.UnknownClient) {
			set.Configs = nil
		}
	}
	set.MetricsListen = cmp.Or(o.metricsListen, set.MetricsListen)
	set.Projects = slices.Concat(set.Projects, o.projects)
	set.Interval = cmp.Or(o.interval, set.Interval)
	set.Timeout, set.TimeoutIsFlag = cmp.Or(o.timeout, set.Timeout), o.timeout != 0
	set.StdioTimeout, set.StdioTimeoutIsFlag = cmp.Or(o.stdioTimeout, set.StdioTimeout), o.stdioTimeout != 0
	if len(o.edtRoots) > 0 {
		set.EDT.Roots, set.EDT.Disabled = o.edtRoots, false
	}
	set.EDT.Timeout = cmp.Or(o.edtTimeout, set.EDT.Timeout)
	set.EDT.Disabled, set.EDT.NoScan = set.EDT.Disabled || o.noEDT, set.EDT.NoScan || o.noScan
}

// loginArgs are the arguments that give these options at login, from any folder.
func (o *options) loginArgs() []string {
	args := []string{"--at-login"}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" && value != "0s" {
				args = append(args, flag, value)
			}
		}
	}
	add("--config", o.configs...)
	add("--profile", o.profile)
	for _, client := range o.clients {
		add("--client", string(client))
	}
	add("--project", o.projects...)
	add("--settings", o.settingsFile)
	add("--timeout", o.timeout.String())
	add("--stdio-timeout", o.stdioTimeout.String())
	add("--edt-roots", o.edtRoots...)
	add("--edt-timeout", o.edtTimeout.String())
	add("--interval", o.interval.String())
	add("--listen", o.listen)
	add("--metrics-listen", o.metricsListen)
	if o.noEDT {
		args = append(args, "--no-edt")
	}
	if o.noScan {
		args = append(args, "--no-scan")
	}
	return args
}
