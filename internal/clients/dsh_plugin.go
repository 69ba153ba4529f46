package clients

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"mcptray/internal/clients/spec"
)

// dshLog is written by mcptray's plugin, in assets/dshplugin. DSH itself records nothing of its servers.
var dshLog = spec.Log{
	Files: func(s spec.LogScope) []spec.Place {
		return []spec.Place{{Folder: filepath.Join(dshHome(s.Home, s.Getenv), "mcptray"), Pattern: strconv.Itoa(s.PID) + ".log"}}
	},
	Stamp: `^(?P<time>\S+) `,
	Phrases: []spec.Phrase{
		dshEvent("connected", spec.LogConnected),
		dshEvent("retrying", spec.LogTrying),
		dshEvent("reconnecting", spec.LogTrying|spec.LogDropped),
		dshEvent("gave-up", spec.LogFailed),
		dshEvent("session-lost", spec.LogFailed), // DSH never opens another, so one such call is enough
		dshEvent("stopped", spec.LogStopped),
		dshEvent("call-passed", spec.LogCallPassed),
		dshEvent("call-failed", spec.LogCallFailed),
		dshEvent("call-timed-out", spec.LogCallTimedOut),
		dshEvent("call-refused", spec.LogCallFailed|spec.LogRefused),
		dshEvent("call-unreachable", spec.LogCallFailed|spec.LogUnreachable),
	},
}

func dshEvent(name string, means spec.LogEvent) spec.Phrase {
	return spec.Phrase{Pattern: `^\S+ ` + name + ` (?P<server>".+")$`, Means: means}
}

func dshHome(home string, getenv func(string) string) string {
	folder := getenv("DSH_HOME")
	switch {
	case strings.TrimSpace(folder) == "":
		return filepath.Join(home, ".dsh")
	case folder[0] == '~' && (len(folder) == 1 || os.IsPathSeparator(folder[1])):
		return filepath.Join(home, folder[1:])
	}
	return folder
}

// DSHProfiles gives the folders of the user's profiles, or else that of the one which DSH makes at its first start.
func DSHProfiles(home string) (folders []string) {
	root := filepath.Join(dshHome(home, os.Getenv), "profiles")
	manifests, _ := fs.Glob(os.DirFS(root), "*/package.json") // the pattern is sound
	for _, manifest := range manifests {
		if name := filepath.Dir(manifest); name != "node_modules" {
			folders = append(folders, filepath.Join(root, name))
		}
	}
	if len(folders) == 0 {
		return []string{filepath.Join(root, "web")}
	}
	return folders
}

// DSHAddPlugin gives the command that adds a plugin to the profile in that folder.
func DSHAddPlugin(profile, plugin string) []string {
	return []string{"dsh", "plugin", "--profile", filepath.Base(profile), "add", plugin}
}
