package clients

import (
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/dsh"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// DSH is the id of DeepSeek Harness.
const DSH health.Client = "dsh"

// deepSeekHarness composes its servers from patches, so package dsh reads its files.
var deepSeekHarness = read.Client{Client: spec.Client{
	ID: DSH, Title: "DeepSeek Harness",
	Traits:           spec.Traits{NoSignIn: true, NoSSEFallback: true, RejectsDuplicates: true, TakesFlaws: spec.DanglingRef},
	Reconnect:        health.AdviceAwaitRetries,
	KeepsDeadSession: true,
	Log:              dshLog,
	VariableSyntax:   "!!js process.env.NAME",
	Sending:          health.Sending{NamePrefix: "mcp__{server}__"},
	Programs: []spec.Program{{
		Names: []string{"dsh"}, Paths: []string{"/@deepseek-ai/dsh/"},
		Habits:       dshHabits,
		LoadsProfile: func(args []string, profile string) bool { return dshLoads(dshProfile(args), profile) },
	}, {
		// The desktop app leaves the servers to one child (apps/desktop/src/host-process.ts).
		Paths: []string{"/@deepseek-ai/dsh-desktop-host/"}, OwnNode: "deepseek harness", Graphical: true,
		Habits:       dshHabits,
		LoadsProfile: func(_ []string, profile string) bool { return dshLoads(dsh.DesktopProfile, profile) },
	}},
}}

var dshHabits = spec.Habits{Lifetime: spec.UntilQuit, MaxRestartDelay: 30 * time.Second}

func dshLoads(own, profile string) bool {
	return own == "" || own == profile || strings.HasPrefix(profile, dsh.PresetPrefix)
}

// dshProfile is "" if the arguments name none.
func dshProfile(args []string) string {
	for i, arg := range args {
		if name, found := strings.CutPrefix(arg, "--profile="); found {
			return name
		}
		if arg == "--profile" && i+1 < len(args) {
			return args[i+1]
		}
	}
	if slices.Contains(args, "web") {
		return "web"
	}
	return ""
}
