package proc

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
	"pgregory.net/rapid"

	"mcptray/internal/testkit/mcptest"
)

const echoVariable = "PROC_TEST_ECHO"

func TestMain(m *testing.M) {
	if os.Getenv(echoVariable) != "" {
		_ = json.NewEncoder(os.Stdout).Encode(os.Args[1:])
		return
	}
	m.Run()
}

// shim is a command like npx.cmd, in a folder with an awkward name, that prints its arguments.
func shim(t *testing.T, args ...string) Spec {
	dir := filepath.Join(t.TempDir(), "R&D (мои)")
	script := "@echo off\r\n\"%" + echoVariable + "%\" %*\r\n"
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "npx.cmd"), []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	return Spec{Command: "npx", Args: args, Dir: t.TempDir(), Environ: append(os.Environ(), "PATH="+dir, echoVariable+"="+mcptest.Command())}
}

func wantEchoed(t *testing.T, args ...string) {
	t.Helper()
	spec := shim(t, args...)
	tree, err := Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Stop(0)
	var got []string
	if err := json.NewDecoder(tree.Stdout).Decode(&got); err != nil || !slices.Equal(got, args) {
		t.Errorf("got %q (%v), want %q", got, err, args)
	}
	<-tree.Exited()
	if left, _ := os.ReadDir(spec.Dir); len(left) > 0 {
		t.Errorf("an argument of %q ran as a command, and made %s", args, left[0].Name())
	}
}

func TestShimPassesArgumentsAsWritten(t *testing.T) {
	for _, arg := range []string{
		"", "two words", "привет мир", "a&echo>ran", "a|echo>ran", "a&&echo>ran", ">ran", "<nul", "^", "a^&echo>ran", "(a)", "!OS!",
		`"`, `"&echo>ran&"`, `\"&echo>ran&\"`, `{"a b": "c & d"}`, `" & echo > ran`, `C:\my dir\`, `C:\dir\`, "a;b,c=d", "\ttab",
	} {
		wantEchoed(t, "-y", arg, "a b&echo>ran", arg)
	}
	wantEchoed(t, `"`, "")
}

func TestAnyArgumentsSurviveBothReaders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := rapid.SliceOf(rapid.StringOf(rapid.SampledFrom([]rune("aя \t\"\\&|<>^()")))).Draw(t, "args")
		line, _ := batchCommandLine(`C:\npx.cmd`, args)
		_, line, _ = strings.Cut(line[:len(line)-1], `"`) // as /s does
		parts := strings.Split(line, `"`)
		for i := 0; i < len(parts); i += 2 {
			if strings.ContainsAny(parts[i], "&|<>^()") || len(parts)%2 == 0 {
				t.Fatalf("cmd.exe would act on %s", line)
			}
		}
		if got, err := windows.DecomposeCommandLine(line); err != nil || !slices.Equal(got[1:], args) {
			t.Fatalf("the program would read %s as %q (%v)", line, got, err)
		}
	})
}

func TestShimPassesPercentSignsAsWritten(t *testing.T) {
	line, err := batchCommandLine(`C:\npx.cmd`, []string{"100%", "%OS%"})
	want := `cmd.exe /d /v:off /s /c ""C:\npx.cmd" "100%MCPTRAY_PERCENT%" "%MCPTRAY_PERCENT%OS%MCPTRAY_PERCENT%""`
	if err != nil || line != want {
		t.Errorf("got %s (%v), want %s", line, err, want)
	}
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		t.Skip("Wine's cmd.exe expands %* a second time, which no quoting survives")
	}
	wantEchoed(t, "100%", "%OS%", "a%20b%20c", "%CMDCMDLINE:~-1%&echo>ran")
}

func TestShimIsRefusedALineBreak(t *testing.T) {
	if _, err := Start(shim(t, "a\r\necho>ran")); !errors.Is(err, errLineBreakInArg) {
		t.Errorf("got %v", err)
	}
}

func TestNoChildGetsAConsoleWindow(t *testing.T) {
	for _, path := range []string{`C:\node.exe`, `C:\npx.cmd`, `C:\RUN.BAT`} {
		cmd, err := command(path, Spec{})
		if err != nil {
			t.Fatal(err)
		}
		if cmd.SysProcAttr.CreationFlags&windows.CREATE_NO_WINDOW == 0 {
			t.Errorf("%s would open a console", path)
		}
	}
}
