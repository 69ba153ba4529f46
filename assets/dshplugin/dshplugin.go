// Package dshplugin holds the plugin for DeepSeek Harness. The JavaScript beside the folder plugin only checks it.
package dshplugin

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Name is the plugin's, as in its package.json.
const Name = "dsh-mcptray"

const installationFile = "mcptray.json"

//go:embed plugin
var files embed.FS

// An Installation tells the plugin about the mcptray that wrote it, which a desktop app may not have on its PATH.
type Installation struct {
	Program    string `json:"program"`
	Language   string `json:"language"`
	StatusFile string `json:"statusFile"`
	// Commands are offered for the user to paste, by why the pill is grey.
	Commands struct {
		Stopped string `json:"stopped"`
		Missing string `json:"missing"`
		Failed  string `json:"failed"`
	} `json:"commands"`
}

// ErrOccupied refuses a folder in which writing could replace someone else's files.
var ErrOccupied = errors.New("the folder has other files")

// Write puts the plugin in a folder that is new or empty, or has an earlier copy.
func Write(folder string, installation Installation) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	present, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var earlier Installation
	content, _ := os.ReadFile(filepath.Join(folder, installationFile))
	if len(present) > 0 && (json.Unmarshal(content, &earlier) != nil || earlier.StatusFile == "") {
		return ErrOccupied
	}
	content, err = json.MarshalIndent(installation, "", "  ")
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, installationFile), content, 0o600)
	}
	if err != nil {
		return err
	}
	return fs.WalkDir(files, "plugin", func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		content, _ := files.ReadFile(path) // embedded
		return os.WriteFile(filepath.Join(folder, file.Name()), content, 0o600)
	})
}
