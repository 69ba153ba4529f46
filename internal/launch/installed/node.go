package installed

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/launch"
	"mcptray/internal/launch/proc"
)

// versionWait is long enough for a version manager's shim on a busy machine.
const versionWait = 5 * time.Second

// A Node is the Node.js that a launcher would run under.
type Node struct {
	Missing bool   // the launcher asks the PATH for node, and there is none
	Version string // as node --version prints it; "" if that is not known
}

// FindNode asks the launcher's Node.js for its version. The launcher itself is not started.
func FindNode(ctx context.Context, launcher Program, environ []string, dir string) Node {
	// With "#!/usr/bin/env node" the PATH decides. A .cmd file or a shim takes the node beside it first.
	byPath := len(launcher.Interpreter) > 1 && slices.Contains(launcher.Interpreter[1:], "node")
	candidates := []string{filepath.Join(filepath.Dir(launcher.Path), "node"), "node"}
	switch {
	case byPath:
		candidates = []string{"node"}
	case len(launcher.Interpreter) > 0 && launch.Program(launcher.Interpreter[0]) == "node":
		candidates = launcher.Interpreter[:1]
	}
	for _, candidate := range candidates {
		if path, err := proc.LookPath(candidate, environ, dir); err == nil {
			return Node{Version: versionOf(ctx, proc.Spec{Command: path, Args: []string{"--version"}, Environ: environ, Dir: dir})}
		}
	}
	return Node{Missing: byPath}
}

func versionOf(ctx context.Context, spec proc.Spec) string {
	tree, err := proc.Start(spec)
	if err != nil {
		return ""
	}
	defer tree.Stop(0)
	const longestAnswer = 64
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(io.LimitReader(tree.Stdout, longestAnswer)).ReadString('\n')
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		if strings.HasPrefix(line, "v") && len(ParseVersion(line)) >= 3 {
			return line
		}
	case <-time.After(versionWait):
	case <-ctx.Done():
	}
	return ""
}
