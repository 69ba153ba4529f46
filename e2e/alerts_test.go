//go:build e2e && linux

package e2e

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/hooktest"
	"mcptray/internal/testkit/mcptest"
)

func userWithAlerts(t *testing.T, destinations ...string) *apptest.User {
	user := newUser(t)
	user.WriteSettings("language: en\nloginShell: false\nalerts:\n  - " + strings.Join(destinations, "\n  - "))
	return user
}

func serveHandler(t *testing.T, handler http.Handler) (address string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestNtfyBehindARedirectOrTheSystemsProxy(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	address := mcptest.FreeAddress(t)
	apptest.Start(t, newUser(t).Command("ntfy", "serve", "--listen-http", address))
	apptest.AwaitPort(t, address)

	moved := serveHandler(t, http.RedirectHandler("http://"+address+"/topic", http.StatusMovedPermanently))
	ending := userWithAlerts(t, "url: ntfy://"+moved+"/topic?scheme=http", "url: generic+http://"+moved+"/topic").Run("alerts", "test")
	if ending.Code != 1 || strings.Count(ending.Stdout, "not delivered: HTTP 301") != 2 {
		t.Errorf("behind a redirect: %+v", ending)
	}

	proxy := serveHandler(t, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address}))
	user := userWithAlerts(t, "url: ntfy://ntfy.invalid/topic?scheme=http", "webhook: http://ntfy.invalid/topic")
	user.Env = append(user.Env, "XDG_CURRENT_DESKTOP=KDE")
	user.Write(".config/kioslaverc", "[Proxy Settings]\nProxyType=1\nhttpProxy=http://"+proxy+"\n")
	if ending := user.Run("alerts", "test"); ending.Code != 0 {
		t.Errorf("behind the proxy: %+v", ending)
	}
	mcptest.Eventually(t, "ntfy has both texts", func() bool {
		response, err := http.Get("http://" + address + "/topic/json?poll=1")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		messages, _ := io.ReadAll(response.Body)
		return strings.Count(string(messages), `"event":"message"`) == 2 && strings.Count(string(messages), "test") >= 2
	})
}

func TestAReceiverThatTakesElevenSecondsIsWaitedFor(t *testing.T) {
	var requests atomic.Int32
	slow := serveHandler(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		time.Sleep(11 * time.Second) // the services' library gives up after 10
		_, _ = io.WriteString(w, "{}")
	}))
	user := userWithAlerts(t, "webhook: http://"+slow, "url: ntfy://"+slow+"/topic?scheme=http",
		"url: gotify://"+slow+"/Aaa.bbb.ccc.ddd?disabletls=yes", "url: mattermost://"+slow+"/token?disabletls=yes")
	if ending := user.Run("alerts", "test"); ending.Code != 0 || requests.Load() != 4 {
		t.Errorf("%d requests: %+v", requests.Load(), ending)
	}
}

// smallDisk puts the user's state folder on a disk of its own, and gives a function that fills it.
func smallDisk(t *testing.T, user *apptest.User) (fill func()) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=1m"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	user.Env = append(user.Env, "XDG_STATE_HOME="+disk)
	return func() {
		filler, err := os.OpenFile(filepath.Join(disk, "filler"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err == nil {
			_, err = filler.Write(make([]byte, 2<<20))
			_ = filler.Close()
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatal("the disk is not full:", err)
		}
	}
}

func awaitStatusLine(t *testing.T, user *apptest.User, start string) {
	t.Helper()
	mcptest.Eventually(t, "the status "+start, func() bool { return strings.HasPrefix(user.Run("status").Stdout, start) })
}

func TestOnAFullDiskTheStatusIsTrueAndNoAlertIsRepeated(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	hook, db, notes := hooktest.New(t), mcptest.NewServer(t, nil), mcptest.NewServer(t, nil)
	user := userWithAlerts(t, "webhook: "+hook.URL)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: db.URL}, "notes": {URL: notes.URL}})
	fill := smallDisk(t, user)
	watch := user.Start("watch", "--json")
	awaitStatusLine(t, user, "MCP 2/2")
	fill()
	db.Stop()
	hook.Await(1)
	watch.Await(`"name":"db"`)
	awaitStatusLine(t, user, "MCP 1/2 ✖ db")
	watch.Stop()

	fill()
	watch = user.Start("watch", "--json")
	awaitStatusLine(t, user, "MCP 1/2 ✖ db")
	notes.Stop() // news about db would come before this, or with it
	if sent := hook.Await(2); strings.Contains(sent, `"name":"db"`) {
		t.Errorf("it is sent again: %s", sent)
	}
	if watch.Await(`"name":"notes"`); strings.Contains(watch.Output(), `"name":"db"`) {
		t.Errorf("it is told again: %s", watch.Output())
	}
}

func TestAMonitorThatHasNeverHadSpaceStillCountsAsRunning(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	user := newUser(t)
	smallDisk(t, user)()
	user.Start("watch")
	mcptest.Eventually(t, "the status names the fault", func() bool {
		status := user.Run("status", "--format", "json").Stdout
		return strings.Contains(status, `"running":true`) && strings.Contains(status, "store-failed")
	})
}
