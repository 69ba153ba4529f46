package proc

import (
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"mcptray/internal/launch"
)

const (
	// installPatience leaves time to clear up within the minute that the docs promise.
	installPatience = 50 * time.Second
	// containerPatience is for a container to read the end of its input and leave.
	containerPatience = 5 * time.Second
	workPoll          = 100 * time.Millisecond
	engineTimeout     = 10 * time.Second
)

// An ending is all that it takes to end one launch. Its keeper has a copy, to go on from wherever mcptray got to.
type ending struct {
	Group group `json:",omitzero"`
	// Mark finds the command if mcptray died before it could name the Group.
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
func (e *ending) endProcesses(k *keeper) {
	for began := time.Now(); time.Since(began) < e.patience(k); {
		time.Sleep(workPoll)
	}
	e.Group.end()
	for _, npm := range e.Installers {
		npm.clearUp(e.Began)
	}
}

// patience is how long the group's present work deserves. It asks each npm that it meets to roll back.
func (e *ending) patience(k *keeper) (longest time.Duration) {
	members := describe(e.Group.members())
	for _, member := range members {
		switch member.Work(members) {
		case launch.RollsBack:
			e.askToRollBack(member, k)
			longest = installPatience
		case launch.MustFinish:
			longest = installPatience
		case launch.Attached:
			longest = max(longest, containerPatience)
		}
	}
	return longest
}

func (e *ending) askToRollBack(npm launch.Process, k *keeper) {
	if slices.ContainsFunc(e.Installers, func(asked installer) bool { return asked.PID == npm.PID }) {
		return
	}
	e.Installers = append(e.Installers, installer{npm.PID, npm.NpxPaths(e.Care.NpxFolders)})
	k.tell(ending{Installers: e.Installers})
	_ = inspect(npm.PID).SendSignal(syscall.SIGTERM) // Windows has no such request, so there the install runs to its end
}

// clearUp removes what npm could not undo, so that the next npx installs afresh. It spares a folder that
// another npm is filling, such as the client's.
func (i installer) clearUp(began time.Time) {
	for _, folder := range i.Folders {
		remains := launch.Remains(folder, began)
		if remains == "" {
			continue
		}
		everyone := describe(allPIDs())
		if !slices.ContainsFunc(everyone, func(p launch.Process) bool { return p.MayFill(i.Folders, everyone) }) {
			_ = os.RemoveAll(remains) // nothing more could be done about a failure
		}
	}
}

func inspect(pid int) *psutil.Process { return &psutil.Process{Pid: int32(pid)} }

func describe(pids []int) []launch.Process {
	processes := make([]launch.Process, len(pids))
	for i, pid := range pids {
		parent, _ := inspect(pid).Ppid() // one that has just ended is described as doing nothing
		args, _ := inspect(pid).CmdlineSlice()
		processes[i] = launch.Process{PID: pid, Parent: int(parent), Args: args, Environ: environOf(pid)}
	}
	return processes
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
