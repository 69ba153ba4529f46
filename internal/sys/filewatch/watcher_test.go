package filewatch

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
)

var longAgo = time.Unix(1_000_000_000, 0)

type bench struct {
	Watcher
	t     *testing.T
	root  string
	now   time.Time
	given Paths
}

func newBench(t *testing.T) *bench { return &bench{t: t, root: t.TempDir(), now: time.Now()} }

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.root, name) }

func (b *bench) write(name, content string) {
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o700))
	b.must(os.WriteFile(b.path(name), []byte(content), 0o600))
}

// age gives files and folders one and the same old time.
func (b *bench) age(names ...string) {
	for _, name := range names {
		b.must(os.Chtimes(b.path(name), longAgo, longAgo))
	}
}

func (b *bench) link(name, target string) {
	_ = os.Remove(b.path(name))
	_ = os.Symlink(b.path(target), b.path(name)) // Wine reports success and makes none
	if _, err := os.Readlink(b.path(name)); err != nil {
		b.t.Skip("no links here:", err)
	}
}

func (b *bench) watch(names ...string) {
	for _, name := range names {
		b.given.All = append(b.given.All, b.path(name))
	}
	b.read()
}

func (b *bench) read() { b.Reading(func() Paths { return b.given }) }

// pollsUntilDue polls every two seconds of a pretended clock, and gives 0 if no reading is due by the limit.
func (b *bench) pollsUntilDue(limit int) int {
	for count := 1; count <= limit; count++ {
		b.now = b.now.Add(2 * time.Second)
		if b.Poll(b.now) {
			b.read()
			return count
		}
	}
	return 0
}

func (b *bench) expect(when string, limit, want int) {
	b.t.Helper()
	if got := b.pollsUntilDue(limit); got != want {
		b.t.Errorf("%s: due at poll %d, want %d", when, got, want)
	}
}

func TestAFileIsSeenToComeChangeAndGo(t *testing.T) {
	b := newBench(t)
	b.age(".")
	b.watch("a/b/config")
	b.write("other", "")
	b.write("a/b/other", "")
	b.expect("other files", 3, 0)
	b.age(".", "a", "a/b")
	b.expect("the folders have settled", 3, 0)
	b.write("a/b/config", "1")
	b.expect("created", 1, 1)
	b.write("a/b/config", "22")
	b.expect("changed", 1, 1)
	b.must(os.RemoveAll(b.path("a")))
	b.expect("removed", 1, 1)
	b.expect("nothing more", 3, 0)
	b.write("a/b/config", "1")
	b.expect("back", 1, 1)
}

func TestALinkPointedAtALookalikeIsSeen(t *testing.T) {
	for _, c := range []struct{ watched, first, second string }{{"link", "one/config", "two/config"}, {"link/config", "one", "two"}} {
		b := newBench(t)
		b.write("one/config", "1")
		time.Sleep(20 * time.Millisecond) // Windows tells them apart by their creation
		b.write("two/config", "2")
		b.age("one/config", "two/config", "one", "two")
		b.link("link", c.first)
		b.watch(c.watched)
		b.expect("at rest", 2, 0)
		b.link("link", c.second)
		b.expect(c.watched, 1, 1)
	}
}

func TestTheTargetOfADanglingLinkIsAwaited(t *testing.T) {
	b := newBench(t)
	b.write("elsewhere/other", "")
	b.link("link", "elsewhere/folder")
	b.age(".")
	b.watch("link/config")
	b.write("elsewhere/folder/config", "")
	b.expect("created", 1, 1)
}

func TestAFolderWithAStuckTimeIsSearchedNowAndThen(t *testing.T) {
	b := newBench(t)
	b.age(".")
	b.watch("config")
	b.write("config", "")
	b.age(".")
	b.expect("created", fullScanEvery, fullScanEvery)
}

func TestAnEditDuringAReadingCallsForAnother(t *testing.T) {
	b := newBench(t)
	for i, when := range []string{"a new path", "a known path", "a known path among new ones"} {
		b.Reading(func() Paths {
			b.write("config", when)
			b.given.All = []string{b.path("config"), b.path(fmt.Sprint(i / 2))}
			return b.given
		})
		b.expect(when, 1, 1)
	}
}

func TestDistantGroupsTakeTurns(t *testing.T) {
	b := newBench(t)
	for i := range 5 * distantPerPoll {
		path := b.path(fmt.Sprint(i, "/config"))
		b.given.All, b.given.Distant = append(b.given.All, path), append(b.given.Distant, []string{path})
	}
	b.watch("near")
	b.write(fmt.Sprint(4*distantPerPoll+1, "/config"), "")
	b.expect("a distant file", 5, 5)
	b.write("near", "")
	b.expect("a near file", 1, 1)
}

func TestALargeFileRestsUnlessItIsBroken(t *testing.T) {
	b := newBench(t)
	b.write("large", "")
	b.age("large")
	b.watch("large", "small")
	grow := func(by int64) { b.must(os.Truncate(b.path("large"), 50<<20+by)) }
	grow(1)
	b.expect("the first change", 1, 1)
	grow(2)
	b.expect("the second", 60, int(50*cooldownPerMiB/(2*time.Second)))
	grow(3)
	b.write("small", "")
	b.given.Broken = []string{b.path("large")}
	b.expect("another file", 1, 1)
	grow(4)
	b.expect("while it is broken", 1, 1)
}

func TestAmongManyPathsOnlyAFewChangesInARowAreFree(t *testing.T) {
	b := newBench(t)
	for i := range int(20 * time.Second / cooldownPerPath) {
		b.given.All = append(b.given.All, b.path(fmt.Sprint("absent/", i)))
	}
	b.watch("config")
	content := ""
	for _, want := range []int{1, 1, 1, 9, 10} {
		content += "x"
		b.write("config", content)
		b.expect(content, 20, want)
	}
}
