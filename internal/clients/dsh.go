package clients

import (
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// DSH is the id of DeepSeek Harness.
const DSH health.Client = "dsh"

// deepSeekHarness composes its servers from patches, so package dsh reads its files.
var deepSeekHarness = read.Client{Client: spec.Client{
	ID: DSH, Title: "DeepSeek Harness",
	Traits:         spec.Traits{NoSignIn: true, NoSSEFallback: true, RejectsDuplicates: true},
	Reconnect:      health.AdviceAwaitRetries,
	VariableSyntax: "!!js process.env.NAME",
	Programs: []spec.Program{{
		Names: []string{"dsh"}, Paths: []string{"/@deepseek-ai/dsh/"},
		Habits: spec.Habits{Lifetime: spec.UntilQuit, MaxRestartDelay: 30 * time.Second},
		LoadsProfile: func(args []string, profile string) bool {
			own := dshProfile(args)
			return own == "" || own == profile || strings.HasPrefix(profile, "preset/")
		},
	}},
}}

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
