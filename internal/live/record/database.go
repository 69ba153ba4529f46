package record

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"mcptray/internal/sys/child"
)

// queryTask runs SQLite in a process of its own, because its code would add 3 MiB to the tray for good.
const queryTask child.Task = "--query-log"

const (
	queryTimeout = 10 * time.Second
	retryAfter   = time.Minute
)

var errQuery = errors.New("the query fails")

// A query is the order to that process, which prints each row as its id, a space and its line.
type query struct {
	Path, SQL string
	After     int64
	PID       int
}

func init() {
	queryTask.Serve(func() (exitCode int) {
		time.AfterFunc(queryTimeout, func() { os.Exit(1) }) // even if the parent is gone
		var q query
		if json.NewDecoder(os.Stdin).Decode(&q) != nil || q.print(os.Stdout) != nil {
			return 1
		}
		return 0
	})
}

func (q query) print(w io.Writer) error {
	options := "mode=ro"
	if versionOf(q.Path+"-wal") == (version{}) {
		options = "immutable=1" // nobody has it open, and even a reader would create the files beside it
	}
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(q.Path)+"?_pragma=busy_timeout(1000)&"+options)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	rows, err := db.Query(q.SQL, q.After, q.PID)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	out := bufio.NewWriter(w)
	for rows.Next() {
		var id sql.NullInt64
		var text sql.NullString
		if err := rows.Scan(&id, &text); err != nil {
			return err
		}
		first, _, _ := strings.Cut(text.String, "\n") // what follows a line break is quoted, and must not pass for a row
		_, _ = fmt.Fprintln(out, id.Int64, first)     // Flush reports an error
	}
	return errors.Join(rows.Err(), out.Flush())
}

func (q query) run() ([]byte, error) {
	cmd, err := queryTask.Command()
	if err != nil {
		return nil, err
	}
	order, err := json.Marshal(q)
	if err != nil {
		return nil, err
	}
	cmd.Stdin = bytes.NewReader(order)
	return cmd.Output()
}

// A databaseLog follows a table of SQLite.
type databaseLog struct {
	query
	versions [2]version // of the database and its write-ahead log, as last read
	failures int        // in a row
	failedAt time.Time
	answer   chan answer // of the query that is under way, if any
}

type answer struct {
	output   []byte
	err      error
	versions [2]version // as they were before the query
}

// slowQuery is how long a read waits for a query, as all other clients wait with it. A later read takes a late answer.
var slowQuery = 500 * time.Millisecond

// ask gives false while there is no answer. It waits for the first in full: a single check has no later read.
func (d *databaseLog) ask(versions [2]version) (answer, bool) {
	if d.answer == nil {
		d.answer = make(chan answer, 1)
		done, wait := make(chan struct{}), slowQuery
		if d.After == 0 && d.failedAt.IsZero() {
			wait = queryTimeout
		}
		go func(q query, to chan<- answer) {
			defer close(done)
			output, err := q.run()
			to <- answer{output, err, versions}
		}(d.query, d.answer)
		select {
		case <-done:
		case <-time.After(wait):
		}
	}
	select {
	case a := <-d.answer:
		d.answer = nil
		return a, true
	default:
		return answer{}, false
	}
}

func (d *databaseLog) read(each func(text []byte), gap func()) error {
	versions := [2]version{settledVersionOf(d.Path), settledVersionOf(d.Path + "-wal")}
	switch {
	case versions[0] == version{}:
		return os.ErrNotExist
	case d.failures > 1 && time.Since(d.failedAt) < retryAfter:
		return errQuery
	case d.failures == 0 && versions == d.versions:
		return nil
	}
	a, answered := d.ask(versions)
	switch {
	case !answered && d.failures > 1:
		return errQuery
	case !answered:
		return nil
	case a.err != nil:
		d.failures, d.failedAt = d.failures+1, time.Now()
		if d.failures == 1 { // it may only have been busy
			return nil
		}
		d.After = 0 // what was known is forgotten with the error
		return errQuery
	}
	d.failures = 0
	var last int64
	for row := range bytes.Lines(a.output) {
		id, text, _ := bytes.Cut(bytes.TrimRight(row, "\r\n"), []byte(" "))
		last, _ = strconv.ParseInt(string(id), 10, 64)
		if len(text) > 0 {
			each(text)
		}
	}
	if last < d.After { // the table was made anew
		gap()
		last, a.versions = 0, [2]version{}
	}
	d.After, d.versions = last, a.versions
	return nil
}
