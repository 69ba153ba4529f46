package check

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/launch/proc"
)

// startCommand starts the target's command. Restricted is set if a launcher was kept to its cache.
func startCommand(target Target) (tree *proc.Tree, restricted bool, err error) {
	if err := enterable(target.Dir); err != nil {
		return nil, false, err
	}
	given := launch.Launch{Line: launch.Line{Command: target.Command, Args: target.Args}, Environ: target.Environ, Dir: target.Dir}
	l, care := launch.Prepare(given, target.FromCache)
	if tree, err = proc.Start(proc.Spec{Command: l.Command, Args: l.Args, Environ: l.Environ, Dir: l.Dir, Care: care}); err != nil {
		return nil, false, startFailure(err, target.Command)
	}
	return tree, target.FromCache && care.MayInstall, nil
}

func enterable(dir string) error {
	if dir == "" {
		return nil
	}
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, syscall.EPERM): // it may well be there: macOS hides protected folders so
		return startFailure(err, dir)
	case err != nil || !info.IsDir():
		return health.CauseNoDir.With(dir).At(health.StageStart)
	}
	return nil
}

func startFailure(err error, command string) health.Reason {
	if errors.Is(err, proc.ErrNotFound) {
		return health.CauseNotFound.With(command).At(health.StageStart)
	}
	if shortage := shortageIn(err); !shortage.IsZero() {
		return shortage
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if isHeldOnWindows(err) {
		return health.Reason{Cause: health.CauseInUse, Stage: health.StageStart, Quote: err.Error()}
	}
	return health.CauseCannotStart.With(command).At(health.StageStart).Quoting(err.Error())
}

// quitWait is how long a cancelled check waits for its processes. Only an installer or a container takes longer.
const quitWait = 2*proc.ExitGrace + time.Second

// lingering has a channel for each command whose last check has returned before its processes were gone.
var lingering sync.Map

func commandKey(target Target) string {
	return target.Command + "\x00" + strings.Join(target.Args, "\x00")
}

// stop ends the tree and reports true, unless the check is cancelled and that takes long. Then it goes on in the
// background, where the tree's supervisor takes over if mcptray quits.
func stop(ctx context.Context, target Target, tree *proc.Tree) (stopped bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		tree.Stop(proc.ExitGrace)
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
	}
	if within(quitWait, done) {
		return true
	}
	lingering.Store(commandKey(target), done)
	go func() {
		<-done
		lingering.CompareAndDelete(commandKey(target), done)
	}()
	return false
}

// awaitLingering keeps a new installer out of the folder that the last one is still clearing.
func awaitLingering(ctx context.Context, target Target) {
	if done, found := lingering.Load(commandKey(target)); found {
		select {
		case <-done.(chan struct{}):
		case <-ctx.Done():
		}
	}
}
