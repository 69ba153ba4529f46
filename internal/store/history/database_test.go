package history

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/testkit/mcptest"
)

const writerVariable = "HISTORY_TEST_WRITER"

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerVariable); dir != "" {
		writeUntilKilled(dir)
	}
	os.Exit(m.Run())
}

// writeUntilKilled prints a line for each transition that is on disk.
func writeUntilKilled(dir string) {
	s := store.Open(dir)
	if s.Lock() != nil {
		os.Exit(1)
	}
	h := Open(s)
	for i := range maxTransitions / 4 {
		h.Consume(checked(server("a", []health.State{health.OK, health.Dead}[i%2])))
		h.flush()
		fmt.Println("written")
	}
	for range 100_000 {
		h.flush()
	}
	os.Exit(1)
}

func TestSurvivesAKillInMidWrite(t *testing.T) {
	dir, confirmed := t.TempDir(), 0
	for range 3 {
		writer := exec.Command(mcptest.Command())
		writer.Env = append(os.Environ(), writerVariable+"="+dir)
		out, err := writer.StdoutPipe()
		if err != nil || writer.Start() != nil {
			t.Fatal("cannot start the writer", err)
		}
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if confirmed++; confirmed%10 == 0 {
				break
			}
		}
		_ = writer.Process.Kill()
		_ = writer.Wait()
	}
	d := openDiary(t, dir)
	d.clock = time.Now()
	transitions := d.timeline("a").Transitions
	judged := slices.DeleteFunc(slices.Clone(transitions), func(t health.Transition) bool { return t.State == "" })
	if confirmed != 30 || len(judged) < confirmed || len(transitions)-len(judged) != 3 || d.problem() != "" {
		t.Errorf("%d confirmed; problem %q; got %+v", confirmed, d.problem(), transitions)
	}
}

func (d *diary) problem() health.Cause {
	if problems := d.store.Problems(); len(problems) > 0 {
		return problems[0].Reason.Cause
	}
	return ""
}

func (d *diary) file() []byte {
	content, err := os.ReadFile(d.store.Path(fileName))
	if err != nil {
		d.t.Fatal(err)
	}
	return content
}

func (d *diary) replaceFile(content []byte) {
	if err := os.WriteFile(d.store.Path(fileName), content, 0o600); err != nil {
		d.t.Fatal(err)
	}
}

// filled has a file of many pages.
func filled(t *testing.T) *diary {
	d := newDiary(t)
	for i := range 200 {
		d.Consume(checked(listing(strconv.Itoa(i), "read", "write")))
	}
	d.flush()
	return d
}

// goesOn checks that new outcomes and tool changes are kept, wherever that may be.
func (d *diary) goesOn() {
	d.t.Helper()
	d.note(listing("new", "x"))
	d.watch(10 * time.Minute)
	d.note(listing("new"))
	d.note(listing("new"))
	if news := d.timeline("new").ToolChanges; len(news) != 1 {
		d.t.Errorf("news: %v", news)
	}
	d.expect("new", "ok 0-10")
}

func TestDamagedFileIsSetAside(t *testing.T) {
	page, good := os.Getpagesize(), filled(t).file()
	for name, content := range map[string][]byte{
		"not a store":         bytes.Repeat([]byte("text"), page),
		"a few bytes":         good[:100],
		"only its two heads":  good[:2*page],
		"half":                good[:5*page],
		"pages overwritten":   slices.Concat(good[:2*page], bytes.Repeat([]byte{0xA5}, len(good)-2*page)),
		"pages lost to zeros": slices.Concat(good[:2*page], make([]byte, len(good)-2*page)),
	} {
		for _, when := range []string{"before the start", "while running"} {
			t.Run(name+" "+when, func(t *testing.T) {
				d := newDiary(t)
				if when == "while running" {
					d.flush()
				}
				d.replaceFile(content)
				d.goesOn()
				aside, _ := filepath.Glob(d.store.Path(fileName + ".damaged-*"))
				if len(aside) != 1 || d.problem() != health.CauseStoreCorrupt {
					t.Fatalf("set aside: %q; problems: %+v", aside, d.store.Problems())
				}
				if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, content) {
					t.Error("the damaged file has been altered")
				}
				d.restart(0)
				d.expect("new", "ok 0-10")
			})
		}
	}
}

func TestWrongLengthOrLinkIsDamageAndNoCrash(t *testing.T) {
	const headerSize, branchPage, leafPage, freePage = 16, 0x01, 0x02, 0x10 // bbolt's file format, version 2
	u16, u64 := binary.NativeEndian.Uint16, binary.NativeEndian.Uint64
	size, good := os.Getpagesize(), filled(t).file()
	for name, damage := range map[string]struct {
		kind   uint16
		offset int
		value  func(page []byte) uint64
	}{
		"a branch that leads to itself":    {branchPage, headerSize + 8, u64},
		"a branch that leads outside":      {branchPage, headerSize + 8, func([]byte) uint64 { return 1 << 24 }},
		"a branch's key that lies outside": {branchPage, headerSize, func([]byte) uint64 { return 1<<29 | 8<<32 }},
		"a key of a gigabyte":              {leafPage, headerSize + 8, func([]byte) uint64 { return 1<<30 | 1<<62 }},
		"an endless page":                  {freePage, 8, func(page []byte) uint64 { return u64(page[8:]) | 0xFFFFFFF<<32 }},
	} {
		t.Run(name, func(t *testing.T) {
			content := slices.Clone(good)
			for page := range slices.Chunk(content, size) {
				if u16(page[8:]) == damage.kind {
					binary.NativeEndian.PutUint64(page[damage.offset:], damage.value(page))
				}
			}
			d := newDiary(t)
			d.replaceFile(content)
			if d.goesOn(); d.problem() != health.CauseStoreCorrupt {
				t.Errorf("the problem is %q", d.problem())
			}
		})
	}
}

func TestACheckerThatDiesSetsNoSoundFileAside(t *testing.T) {
	d := filled(t)
	before := d.file()
	t.Setenv("GOMEMLIMIT", "none") // a fatal error of Go's, as when it gets no memory
	d.restart(0)
	if d.flush(); d.problem() != health.CauseStoreFailed || !bytes.Equal(d.file(), before) {
		t.Fatalf("the problem is %q; altered: %v", d.problem(), !bytes.Equal(d.file(), before))
	}
	t.Setenv("GOMEMLIMIT", "off")
	if d.goesOn(); d.problem() != "" || len(d.timeline("0").Transitions) == 0 {
		t.Errorf("the problem is %q; got %+v", d.problem(), d.timeline("0"))
	}
}

func TestSoundFileOfAnyShapeIsAccepted(t *testing.T) {
	d, random := newDiary(t), rand.New(rand.NewPCG(3, 4))
	for range 30 {
		d.restart(0)
		d.database.update(func(tx transaction) {
			for range random.IntN(60) {
				value := make([]byte, random.IntN(20_000))
				if random.IntN(3) == 0 {
					value = nil
				}
				tx.put(strings.Repeat("long name ", 50)+strconv.Itoa(random.IntN(300)), value)
			}
		})
		if d.problem() != "" {
			t.Fatalf("the problem is %q", d.problem())
		}
	}
}

func TestScatteredDamageNeverStopsTheHistory(t *testing.T) {
	page, good := os.Getpagesize(), filled(t).file()
	random := rand.New(rand.NewPCG(1, 2))
	for range 25 {
		content := slices.Clone(good)
		for range 1 + random.IntN(6) { // near the start of a page, where its structure is
			content[random.IntN(len(good)/page)*page+random.IntN(64)] = byte(random.Uint32())
		}
		d := newDiary(t)
		d.replaceFile(content)
		d.flush()
		d.goesOn()
	}
}

func TestFileOfALaterReleaseIsLeftUntouched(t *testing.T) {
	d := filled(t)
	db, err := bolt.Open(d.store.Path(fileName), 0o600, &bolt.Options{NoFreelistSync: true}) // which a writer would add
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket(bucketName).Put([]byte(versionKey), []byte(strconv.Itoa(store.FormatVersion+1)))
	})
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	before := d.file()
	d.restart(0)
	if d.goesOn(); d.problem() != health.CauseStoreNewer || !bytes.Equal(d.file(), before) {
		t.Errorf("the problem is %q; altered: %v", d.problem(), !bytes.Equal(d.file(), before))
	}
}

func TestReadOnlyFileIsLeftUntouched(t *testing.T) {
	d := filled(t)
	path, before := d.store.Path(fileName), d.file()
	if err := os.Chmod(path, 0o400); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chmod(path, 0o600) }()
	if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		_ = file.Close()
		t.Skip("this user may write any file")
	}
	d.restart(0)
	if d.goesOn(); d.problem() != health.CauseStoreFailed || !bytes.Equal(d.file(), before) {
		t.Errorf("the problem is %q; altered: %v", d.problem(), !bytes.Equal(d.file(), before))
	}
}

func TestFileHeldByAReaderIsWrittenAgainOnceFree(t *testing.T) {
	d := filled(t)
	reader, err := bolt.Open(d.store.Path(fileName), 0o600, &bolt.Options{ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	d.note(server("a", health.Dead))
	if got := d.timeline("a"); len(got.Transitions) != 1 || d.problem() != health.CauseStoreFailed {
		t.Errorf("the problem is %q; got %+v", d.problem(), got)
	}
	_ = reader.Close()
	if d.goesOn(); d.problem() != "" || len(d.timeline("0").Transitions) != 1 {
		t.Errorf("the problem is %q; got %+v", d.problem(), d.timeline("0"))
	}
}

func TestFileThatCannotBeReadForAWhileLosesNothing(t *testing.T) {
	d := newDiary(t)
	d.note(server("a", health.OK))
	d.watch(10 * time.Minute)
	d.restart(time.Hour)
	holder, err := bolt.Open(d.store.Path(fileName), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	if d.note(server("a", health.Dead)); d.problem() != health.CauseStoreFailed {
		t.Errorf("the problem is %q", d.problem())
	}
	_ = holder.Close()
	d.flush()
	d.watch(5 * time.Minute)
	d.expect("a", "ok 0-10, dead 70-75")
}

func TestSecondInstanceKeepsItsHistoryInMemory(t *testing.T) {
	d := filled(t)
	before := d.file()
	d.History = Open(store.Open(d.dir))
	d.now = func() time.Time { return d.clock }
	if d.goesOn(); !bytes.Equal(d.file(), before) {
		t.Error("the file has been altered")
	}
	if !d.timeline("new").Unstored {
		t.Error("its few minutes pass for a history")
	}
}

func TestAbsurdNameCostsOnlyItsOwnHistory(t *testing.T) {
	d := newDiary(t)
	d.Consume(checked(listing(string(make([]byte, bolt.MaxKeySize)), "x")))
	if d.goesOn(); d.problem() != "" {
		t.Errorf("the problem is %q", d.problem())
	}
}

// BenchmarkWeekOf200Servers reports the file's size after eight days. Each server has 50
// described tools and fails twice a day; one in ten fails every hour. It writes two checks an hour:
// more would only add to the hourly sums.
func BenchmarkWeekOf200Servers(b *testing.B) {
	tools := make([]string, 50)
	for i := range tools {
		tools[i] = fmt.Sprintf("search_repository_%d", i)
	}
	failure := health.CauseExited.With(1).At(health.StageHandshake).Quoting("Error: connect ECONNREFUSED 127.0.0.1:5432")
	description := strings.Repeat("Some words. ", 15)
	for b.Loop() {
		d := newDiary(b)
		for round := range 8 * 48 {
			for i := range 200 {
				seen := listing(fmt.Sprintf("claude-code:/home/me/src/shop:server-%d", i), tools[round/48%2:]...)
				for j := range seen.Tools {
					seen.Tools[j].Description = description
				}
				if seen.Handshake = time.Duration(6000+round) * time.Millisecond; (round+i)%24 == 0 || i%10 == 0 && round%2 == 0 {
					seen.Outcome = health.Outcome{Verdict: health.Verdict{State: health.Dead, Reason: failure}}
				}
				d.Consume(checked(seen))
			}
			d.flush()
			d.watch(30 * time.Minute)
		}
		d.restart(0)
		if d.flush(); d.problem() != "" {
			b.Fatal(d.store.Problems())
		}
		b.ReportMetric(float64(len(d.file()))/1e6, "file-MB")
	}
}
