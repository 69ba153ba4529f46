package launch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestRemains(t *testing.T) {
	const record, lock, whole = "node_modules/.package-lock.json", "concurrency.lock", "."
	for name, c := range map[string]struct {
		old, written []string
		want         string
	}{
		"rolled back":     {written: []string{"node_modules/@scope"}},
		"finished":        {written: []string{"node_modules/a", record}},
		"untouched":       {old: []string{"node_modules/a", record}},
		"first install":   {written: []string{lock, "node_modules/@scope/a"}, want: whole},
		"update":          {old: []string{record}, written: []string{"node_modules/a"}, want: whole},
		"before any file": {old: []string{"node_modules/a", record}, written: []string{lock}, want: lock},
	} {
		t.Run(name, func(t *testing.T) {
			folder, began := filepath.Join(t.TempDir(), "[x]"), time.Now()
			for at, names := range map[time.Time][]string{began.Add(-time.Hour): c.old, began.Add(time.Second): c.written} {
				for _, name := range names {
					equal(t, os.MkdirAll(filepath.Join(folder, name), 0o700), nil)
					equal(t, os.Chtimes(filepath.Join(folder, name), at, at), nil)
				}
			}
			if c.want != "" {
				c.want = filepath.Join(folder, c.want)
			}
			equal(t, Remains(folder, began), c.want)
		})
	}
}

func TestAnotherNpmKeepsItsFolder(t *testing.T) {
	npm := func(title string) Process {
		return Process{PID: 1, Args: []string{title}, Environ: []string{"npm_config_cache=" + os.TempDir()}}
	}
	ours := npm("npm exec bin").NpxPaths(lineOf("npx -p pkg bin").Parse().npxFolders())
	server := Process{Parent: 1, Environ: []string{"npm_lifecycle_event=npx"}}
	equal(t, npm("npm exec pkg").MayFill(ours, nil), true)
	equal(t, npm("npm exec bin").MayFill(ours, nil), true)
	equal(t, npm("npm exec other").MayFill(ours, nil), false)
	equal(t, npm("npm exec pkg").MayFill(ours, []Process{server}), false)
}
