package proc

import (
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"mcptray/internal/launch"
	"mcptray/internal/sys/process"
)

const (
	// installPatience leaves time to clear up within the minute that the docs promise.
	installPatience = 50 * time.Second
	// containerPatience is for a container to read the end of its input and leave.
	containerPatience = 5 * time.Second
	engineTimeout     = 10 * time.Second
)

// An ending is all that it takes to end one launch. Its supervisor has a copy, to go on from wherever mcptray got to.
type ending struct {
	Group group `json:",omitzero"`
	// Outputs are the supervisor's own handles to the command's stdout and stderr.
	Outputs []uintptr `json:",omitzero"`
	// Mark is a variable of the command's. It finds what has left the Group, and the Group if mcptray died before naming it.
	Mark  string           `json:",omitzero"`
	Began time.Time        `json:",omitzero"`
	Care  launch.Aftercare `json:",omitzero"`
	// Environ and Dir are for the sweeps, which must reach the same engine.
	Environ []string `json:",omitzero"`
	Dir     string   `json:",omitzero"`
	// Installers have been asked to roll back, and must not be asked twice.
	Installers []installer `json:",omitzero"`
}

// An installer is an npm that was caught at work.
type installer struct {
	PID     int
	Folders []string
}

func newEnding(spec Spec) ending {
	e := ending{Began: time.Now(), Care: spec.Care}
	if len(spec.Care.Sweeps) > 0 {
		e.Environ, e.Dir = spec.Environ, spec.Dir
	}
	return e
}

// endProcesses ends the group, once nothing in it is in the middle of work that must not be cut off.
func (e *ending) endProcesses(s *supervisor) {
	began := time.Now()
	await(installPatience, func() bool { return time.Since(began) >= e.patience(s) })
	e.Group.end()
	for _, npm := range e.Installers {
		npm.clearUp(e.Began)
	}
}

// patience is how long the group's present work deserves. It asks each npm that it meets to roll back.
func (e *ending) patience(s *supervisor) (longest time.Duration) {
	members := describe(e.Group.members())
	for _, member := range members {
		switch member.Work(members) {
		case launch.RollsBack:
			e.askToRollBack(member, s)
			longest = installPatience
		case launch.MustFinish:
			longest = installPatience
		case launch.Attached:
			longest = max(longest, containerPatience)
		}
	}
	return longest
}

func (e *ending) askToRollBack(npm launch.Process, s *supervisor) {
	if slices.ContainsFunc(e.Installers, func(asked installer) bool { return asked.PID == npm.PID }) {
		return
	}
	e.Installers = append(e.Installers, installer{npm.PID, npm.NpxPaths(e.Care.NpxFolders)})
	s.tell(ending{Installers: e.Installers})
	if id, found := process.PID(npm.PID).Identify(); found {
		_ = id.Signal(syscall.SIGTERM) // Windows has no such request, so there the install runs to its end
	}
}

// clearUp removes what npm could not undo, so that the next npx installs afresh. It spares a folder that
// another npm is filling, such as the client's.
func (i installer) clearUp(began time.Time) {
	for _, folder := range i.Folders {
		remains := launch.Remains(folder, began)
		if remains == "" {
			continue
		}
		everyone := describe(process.All())
		if !slices.ContainsFunc(everyone, func(p launch.Process) bool { return p.MayFill(i.Folders, everyone) }) {
			_ = os.RemoveAll(remains) // nothing more could be done about a failure
		}
	}
}

// describe shows a process that has just ended as doing nothing.
func describe(pids []process.PID) []launch.Process {
	processes := make([]launch.Process, len(pids))
	for i, pid := range pids {
		processes[i] = launch.Process{PID: int(pid), Parent: int(pid.Parent()), Args: pid.Args(), Environ: pid.Environ()}
	}
	return processes
}

func (g group) isEmpty() bool { return len(g.members()) == 0 }

// await polls a condition until it holds or the time is up.
func await(limit time.Duration, holds func() bool) bool {
	const longestPause = 100 * time.Millisecond
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !holds(); pause = min(2*pause, longestPause) {
		if !time.Now().Before(deadline) {
			return false
		}
		time.Sleep(min(pause, time.Until(deadline)))
	}
	return true
}

// removeContainers does what --rm would have, for containers that have outlived their engine's client.
func (e *ending) removeContainers() {
	for _, sweep := range e.Care.Sweeps {
		if removal, needed := sweep.Remove(e.ask(sweep.Find())); needed {
			e.ask(removal)
		}
	}
}

// ask gives what an engine's command prints, or as much of it as comes in time.
func (e *ending) ask(line launch.Line) string {
	tree, err := Start(Spec{Command: line.Command, Args: line.Args, Environ: e.Environ, Dir: e.Dir})
	if err != nil {
		return ""
	}
	defer tree.Stop(time.Second)
	defer time.AfterFunc(engineTimeout, func() { tree.Stop(0) }).Stop()
	closeAll(tree.Stdin)
	go func() { _, _ = io.Copy(io.Discard, tree.Stderr) }()
	printed, _ := io.ReadAll(io.LimitReader(tree.Stdout, 64<<10))
	return string(printed)
}
