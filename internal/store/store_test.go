package store

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/testkit/healthtest"
)

var someChoices = Choices{
	Servers:  map[string]ServerChoice{"cursor:база": {Automatic: new(false), Muted: true}, "zed:b": {Collisions: 1}},
	Projects: []string{"/src/shop"}, AllProjects: true, SnoozedUntil: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC),
}

func writer(t *testing.T, dir string) *Store {
	t.Helper()
	s := Open(dir)
	equal(t, s.Lock(), nil)
	t.Cleanup(s.Close)
	return s
}

func put(t *testing.T, dir, content string) {
	t.Helper()
	equal(t, os.WriteFile(filepath.Join(dir, choicesFile), []byte(content), 0o600), nil)
}

func content(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	equal(t, err, nil)
	return string(data)
}

func causes(s *Store) (causes []health.Cause) {
	for _, problem := range s.Problems() {
		causes = append(causes, problem.Reason.Cause)
	}
	return causes
}

func TestAnotherCommandReadsWhatTheWriterSaved(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not", "yet")
	s, reader := writer(t, dir), Open(dir)
	equal(t, reader.Choices(), Choices{})
	kept := Result{Announced: health.Dead, Server: health.Server{
		Identity: health.Identity{ID: "cursor:a", Name: "a", Uses: []health.Use{{ID: "cursor:a", Client: "cursor"}}},
		Outcome: health.Outcome{
			Verdict:   health.Verdict{State: health.Dead, Reason: health.CauseExited.With(3)},
			ToolCount: new(0),
		},
	}}
	seen := kept
	seen.Stderr, seen.Tools, seen.Checking = "never stored", []health.Tool{{Name: "nor this"}}, true
	s.SaveChoices(someChoices)
	s.SaveResults([]Result{seen})
	equal(t, reader.Choices(), someChoices)
	equal(t, reader.Results(), []Result{kept})
	equal(t, causes(s), nil)
	equal(t, strings.HasPrefix(content(t, dir, choicesFile), `{"version":1,`), true)
}

func TestOnlyTheHolderOfTheLockWrites(t *testing.T) {
	dir := t.TempDir()
	first, second := writer(t, dir), Open(dir)
	t.Cleanup(second.Close)
	equal(t, first.Lock(), nil)
	equal(t, second.Lock(), ErrLocked)
	second.SaveChoices(someChoices)
	equal(t, first.Choices(), Choices{})

	first.Close()
	equal(t, second.Lock(), nil)
	second.SaveChoices(someChoices)
	first.SaveChoices(Choices{})
	equal(t, second.Choices(), someChoices)
}

func TestReadingTouchesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	equal(t, Open("state").Choices(), Choices{})
	nowhere := writer(t, "")
	nowhere.SaveChoices(someChoices)
	equal(t, nowhere.Choices(), Choices{})
	left, err := os.ReadDir(".")
	equal(t, err, nil)
	equal(t, len(left), 0)
}

func TestDamagedFilesAreSetAsideAndAllKept(t *testing.T) {
	dir := t.TempDir()
	s, setAside := writer(t, dir), map[string]string{}
	damaged := []string{"", "\x00\x00\x00", `{"version":1,"data":{"allProjects":true,`, `{"version":1,"data":[]}`, `{"data":{}}`, "null"}
	for _, text := range damaged {
		put(t, dir, text)
		equal(t, s.Choices(), Choices{})
		s.SaveChoices(someChoices)
		equal(t, s.Choices(), someChoices)
		equal(t, causes(s), []health.Cause{health.CauseStoreCorrupt})
		setAside[healthtest.FirstArg(s.Problems()[0].Reason)] = text
	}
	equal(t, len(setAside), len(damaged))
	for name, text := range setAside {
		equal(t, content(t, dir, name), text)
	}
}

func TestOnlyTheWriterSetsAFileAside(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "{")
	s := Open(dir)
	t.Cleanup(s.Close)
	equal(t, s.Choices(), Choices{})
	equal(t, causes(s), []health.Cause{health.CauseStoreFailed})
	equal(t, content(t, dir, choicesFile), "{")

	equal(t, s.Lock(), nil)
	s.SaveChoices(someChoices)
	equal(t, s.Choices(), someChoices)
	equal(t, content(t, dir, healthtest.FirstArg(s.Problems()[0].Reason)), "{")
}

func TestANewerFileIsLeftUntouched(t *testing.T) {
	const newer = `{"data":["of another shape"],"version":2}`
	for _, readFirst := range []bool{true, false} {
		dir := t.TempDir()
		put(t, dir, newer)
		s := writer(t, dir)
		if readFirst {
			equal(t, s.Choices(), Choices{})
		}
		s.SaveChoices(someChoices)
		s.SaveResults([]Result{{}})
		equal(t, content(t, dir, choicesFile), newer)
		equal(t, causes(s), []health.Cause{health.CauseStoreNewer})
		equal(t, len(s.Results()), 1)
	}
}

func TestAFolderThatCannotBeMadeIsOnlyAProblem(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "a file in the way")
	s := writer(t, filepath.Join(dir, choicesFile, "state"))
	s.SaveChoices(someChoices)
	equal(t, s.CanWrite(choicesFile), false)
	equal(t, causes(s), []health.Cause{health.CauseStoreFailed})
	equal(t, s.Problems()[0].Unreadable, false)
}

func TestAFailedWriteShowsUntilOneSucceeds(t *testing.T) {
	s := writer(t, t.TempDir())
	s.Wrote(choicesFile, errors.New("disk full"))
	equal(t, causes(s), []health.Cause{health.CauseStoreFailed})
	s.SaveChoices(someChoices)
	equal(t, causes(s), nil)
}

func TestSavingOutlastsAReader(t *testing.T) {
	s := writer(t, t.TempDir())
	s.SaveChoices(Choices{})
	reading, err := os.Open(s.Path(choicesFile))
	equal(t, err, nil)
	time.AfterFunc(time.Millisecond, func() { _ = reading.Close() })
	s.SaveChoices(someChoices)
	equal(t, s.Choices(), someChoices)
}

func TestCloneSharesNothing(t *testing.T) {
	clone := someChoices.Clone()
	clone.Servers["new"], clone.Projects[0] = ServerChoice{}, "other"
	equal(t, len(someChoices.Servers), 2)
	equal(t, someChoices.Projects[0], "/src/shop")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLedgersOfTheMainFileMoveToTheirSettingsOwn(t *testing.T) {
	dir := t.TempDir()
	const released = `{"version":1,"data":{"0a1b2c3d4e5f":{"told":{"cursor:db":"dead"}},"user":{"told":{"cursor:db":"warn"}}}}`
	equal(t, os.WriteFile(filepath.Join(dir, alertsFile), []byte(released), 0o600), nil)
	main := writer(t, dir)
	alerts := main.ForAlerts("config.yaml")
	equal(t, alerts.Lock(), nil)
	defer alerts.Close()
	equal(t, main.ForAlerts("config.yaml").Lock(), ErrLocked)

	equal(t, alerts.SaveLedger("another", Ledger{}), true)
	equal(t, alerts.Ledger("0a1b2c3d4e5f").Told, map[string]health.State{"cursor:db": health.Dead})
	alerts.KeepLedgers(nil)
	equal(t, alerts.Ledger("0a1b2c3d4e5f"), Ledger{})
	equal(t, main.Ledger(User).Told, map[string]health.State{"cursor:db": health.Warn})
}
