package live

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/holdertest"
	. "mcptray/internal/testkit/mcptest"
)

const (
	claudeApp   = "/Applications/Claude.app/Contents/"
	claudeExe   = `C:\Program Files\WindowsApps\Claude_1.2.0_x64__pzs8sxrjxfjjc\app\claude.exe`
	nodeService = "--utility-sub-type=node.mojom.NodeService"
)

func macHelper(app, name string) string {
	return "/Applications/" + app + ".app/Contents/Frameworks/" + name + ".app/Contents/MacOS/" + name
}

// electron starts an app's first process, with the children that every Electron app has.
func electron(t *testing.T, main, helper string) *holdertest.Holder {
	app := holdertest.Start(t, "", main)
	app.Child(helper, "--type=gpu-process")
	app.Child(helper, "--type=utility", "--utility-sub-type=network.mojom.NetworkService")
	app.Child(helper, "--type=renderer")
	return app
}

// wantWindow checks that the view has one window of the client with servers, and which those are.
func wantWindow(t *testing.T, view View, window *holdertest.Holder, want map[int]string) {
	t.Helper()
	if got := entriesByPID(view); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, c := range processesIn(view) {
		if c.Window.PID != window.PID() {
			t.Errorf("%s is in the window %d, want %d", c.Entry, c.Window.PID, window.PID())
		}
	}
}

func windowsOf(view View, client health.Client) []Window {
	return slices.DeleteFunc(slices.Clone(view.Windows), func(w Window) bool { return w.Client != client })
}

func TestClaudeDesktopOnAMacHasEachServerOnce(t *testing.T) {
	files := sample(t, "claude-desktop", "files")
	app := electron(t, claudeApp+"MacOS/Claude", macHelper("Claude", "Claude Helper"))
	holdertest.Start(t, "", claudeApp+"Helpers/chrome-native-host")
	disclaimer := app.Child(append([]string{claudeApp + "Helpers/disclaimer", "--pgroup", "--"}, wordsOf(files)...)...)
	disclaimer.Serve(healthy, wordsOf(files)...)
	view := look(files)
	wantWindow(t, view, app, map[int]string{disclaimer.PID(): files.ID()})
	if windows := windowsOf(view, "claude-desktop"); len(windows) != 1 {
		t.Errorf("got %+v", windows)
	}
}

// Its command line names no extension, so the log says that it is connected, and the process that it may still be.
func TestAClaudeDesktopExtensionInAUtilityProcessIsKnownByItsLog(t *testing.T) {
	scratchHome(t)
	notes := command("claude-desktop", "Notes", "node", "/extensions/notes/index.js")
	app := electron(t, claudeExe, claudeExe)
	utility, _ := process.PID(app.Child(claudeExe, "--type=utility", nodeService).PID()).Identify()
	log := notes.Declared().Log.Files(spec.LogScope{Home: os.Getenv("HOME"), Getenv: os.Getenv})[0]
	appendTo(t, filepath.Join(log.Folder, filepath.Dir(log.Pattern), "mcp-server-Notes.log"),
		time.Now().UTC().Format(time.RFC3339Nano)+` [Notes] [info] Message from client: {"method":"notifications/initialized"}`+"\n")
	windows := windowsOf(look(notes), "claude-desktop")
	if len(windows) != 1 {
		t.Fatalf("got %+v", windows)
	}
	if windows[0].Servers[0].Record.Status != record.Connected || !slices.Contains(windows[0].Unmatched, utility.Started()) {
		t.Errorf("got %+v", windows)
	}
}

func TestAnEditorsServersAreThoseOfItsExtensionHost(t *testing.T) {
	const code = `C:\Users\Иван\AppData\Local\Programs\Microsoft VS Code\Code.exe`
	for name, c := range map[string]struct {
		client       health.Client
		main, helper string
		host         []string
	}{
		"VS Code on Windows": {"vscode", code, code, []string{code, "--type=utility", nodeService}},
		"VS Code on a Mac": {
			"vscode", "/Applications/Visual Studio Code.app/Contents/MacOS/Code", macHelper("Visual Studio Code", "Code Helper"),
			[]string{macHelper("Visual Studio Code", "Code Helper (Plugin)"), "--type=utility", nodeService},
		},
		"Cursor on a Mac": {
			"cursor", "/Applications/Cursor.app/Contents/MacOS/Cursor", macHelper("Cursor", "Cursor Helper"),
			[]string{"Cursor Helper (Plugin): extension-host (user) shop [1-1]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := sample(t, c.client, "files")
			app := electron(t, c.main, c.helper)
			host := app.Child(c.host...)
			host.Child(c.helper, "/extensions/typescript/tsserver.js")
			app.Child(c.helper, "--type=utility", nodeService).Child("zsh", "-l").Serve(healthy, wordsOf(files)...) // typed in its terminal
			want := map[int]string{host.Serve(healthy, wordsOf(files)...): files.ID()}
			wantWindow(t, look(files), host, want)
		})
	}
}

func TestTheDSHDesktopAppHoldsTheDesktopProfile(t *testing.T) {
	for app, host := range map[string]string{
		`C:\Users\Иван\Programs\DeepSeek Harness\DeepSeek Harness.exe`:       `C:\r\node_modules\@deepseek-ai\dsh-desktop-host\lib\index.js`,
		"/Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness": "/r/node_modules/@deepseek-ai/dsh-desktop-host/lib/index.js",
	} {
		t.Run(programName(app), func(t *testing.T) {
			web, files := sample(t, "dsh", "files"), sample(t, "dsh", "files")
			guessed := command("dsh", "own-node", "node", "/srv/"+t.Name()+".js") // its row says process.execPath
			web.Profile, files.Profile, guessed.Profile = "web", "desktop", "desktop"
			dsh := electron(t, app, app).Child(app, "--expose-internals", host, "/r", "/home/.dsh/profiles/desktop")
			want := map[int]string{dsh.Serve(healthy, wordsOf(files)...): files.ID(), dsh.Child(app, guessed.Args[0]).PID(): guessed.ID()}
			view := look(web, files, guessed)
			wantWindow(t, view, dsh, want)
			if windows := windowsOf(view, "dsh"); len(windows) != 1 || windows[0].Folder != "" {
				t.Errorf("got %+v", windows)
			}
		})
	}
}

func TestWhatSurvivesAServerDoesNotTakeItsPlace(t *testing.T) {
	files, witness := command("codex", "files", "npx", "-y", t.Name()), NewWitness(t)
	lasting := []string{BehaviourVariable + "=stubborn-child", WitnessVariable + "=" + witness.Address}
	wrapper := holdertest.Start(t, "", "codex").Child("cmd.exe", "/c", "npx", "-y", t.Name())
	survivors := []int{wrapper.Pose(lasting, "helper")}
	server := wrapper.Child("node", "server.js")
	survivors = append(survivors, server.Pose(lasting, "chrome"), wrapper.Pose(lasting, `C:\Windows\system32\conhost.exe`, "0x4"))
	for _, pid := range survivors {
		id, _ := process.PID(pid).Identify()
		t.Cleanup(func() { _ = id.Signal(os.Kill) })
	}
	Eventually(t, "all run", func() bool { return witness.Alive() == len(survivors) })
	w := startWatch(t, files)
	w.awaitRunning(wrapper.PID())
	signal(t, wrapper.PID(), os.Kill) // the server ends with its input
	Eventually(t, "nothing runs for the entry", func() bool { return !slices.ContainsFunc(w.processes(), found.Runs) })
	if len(w.processes()) != 1 || witness.Alive() != len(survivors) {
		t.Errorf("got %+v, with %d survivors", w.processes(), witness.Alive())
	}
}
