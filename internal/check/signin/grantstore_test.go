package signin

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcptray/internal/health"
)

func TestAGrantOfAnySizeComesBackWhole(t *testing.T) {
	r := &fileKeyring{dir: t.TempDir()}
	v := grantStore{secrets: r, account: "a"}
	sizes := []int{30000, 5000, 5001, 5002, 10}
	for size := pieceBytes - 130; size < windowsCredentialBytes; size += 13 {
		sizes = append(sizes, size)
	}
	for _, size := range append(sizes, 10) {
		want := grant{Access: strings.Repeat("x", size%3) + strings.Repeat("€", size/3)}
		if err := v.save(want); err != nil {
			t.Fatalf("size %d: %v", size, err)
		}
		if got, err := v.loadWithin(t.Context(), time.Minute); got != want {
			t.Fatalf("size %d: got %d bytes, %v", size, len(got.Access), err)
		}
	}
	if items := contents(t, r.dir); len(items) != 1 {
		t.Errorf("%d items are left for a small grant", len(items))
	}
}

func TestAFailedSaveLeavesTheEarlierGrant(t *testing.T) {
	for _, failing := range []string{"a/0/0", "a/0/2", "a"} {
		r := &fileKeyring{dir: t.TempDir()}
		v := grantStore{secrets: r, account: "a"}
		want := grant{Access: strings.Repeat("1", 2*pieceBytes)}
		if err := v.save(want); err != nil {
			t.Fatal(err)
		}
		r.failSet = func(name string) bool { return name == failing }
		err := v.save(grant{Access: strings.Repeat("2", 2*pieceBytes)})
		if got, _ := v.loadWithin(t.Context(), time.Minute); err == nil || got != want || len(contents(t, r.dir)) != 4 {
			t.Errorf("failing at %s: error %v, %d items, grant kept: %v", failing, err, len(contents(t, r.dir)), got == want)
		}
	}
}

func TestADamagedGrantAsksForASignIn(t *testing.T) {
	for _, item := range []string{"", "{", `{"version":1}`, `{"version":1,"side":1,"pieces":1000000000}`} {
		w := signedIn(t, 3600)
		if err := w.secrets.set(w.manager.grantStore(w.url).account, item); err != nil {
			t.Fatal(err)
		}
		w.noToken("", health.CauseSignedOut)
		w.login()
		w.token("")
	}
}

func TestAGrantOfANewerFormatIsLeftAlone(t *testing.T) {
	const item = `{"version":2}`
	w := signedIn(t, 3600)
	account := w.manager.grantStore(w.url).account
	if err := w.secrets.set(account, item); err != nil {
		t.Fatal(err)
	}
	w.noToken("", health.CauseKeyringFailed)
	err := w.tryLogin(t.Context())
	wantCause(t, err, health.CauseKeyringFailed)
	if got, _ := w.secrets.get(account); got != item || !strings.Contains(err.Error(), "newer") {
		t.Errorf("the item is now %q; error %#v", got, err)
	}
}

// A muteKeyring does not say whether it is locked until it is released.
type muteKeyring struct {
	secretStore
	release chan struct{}
}

func (r muteKeyring) locked() (bool, error) {
	<-r.release
	return false, errors.New("too late")
}

func TestAMuteKeyringIsGivenUpOn(t *testing.T) {
	w := signedIn(t, 3600)
	synctest.Test(t, func(t *testing.T) {
		mute := muteKeyring{release: make(chan struct{})}
		defer close(mute.release)
		_, missing := newTestManager(w.stateDir, mute).Token(t.Context(), w.url, "")
		if missing.Cause != health.CauseKeyringFailed || missing.Quote != "the keyring does not answer" {
			t.Errorf("got %#v", missing)
		}
	})
	w.token("")
}
