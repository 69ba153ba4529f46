package app

import (
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/store"
	"mcptray/internal/sys/build"
)

func TestASecondLaunchNamesBothVersions(t *testing.T) {
	this := "and this is " + build.Version() + ". To switch, "
	for version, want := range map[string]string{
		build.Version():      "",
		store.UnknownVersion: "",
		"0.9.0":              "Version 0.9.0 is running, " + this + "run mcptray quit, then start mcptray again.",
		"": "An earlier version is running, " + this +
			"choose Quit in its menu, or stop mcptray watch, then start mcptray again.",
	} {
		running := Running{Status: store.Status{Snapshot: &health.Snapshot{}, Version: version}}
		equal(t, running.otherVersion(i18n.English), want)
	}
}
