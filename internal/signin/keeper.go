// Package signin gives mcptray its own OAuth sign-in to a server. Tokens live only in
// the OS keyring; no other client's are ever read.
package signin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"github.com/zalando/go-keyring"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"mcptray/internal/build"
	"mcptray/internal/check"
	"mcptray/internal/status"
)

const (
	keyringWait = 5 * time.Second
	requestWait = 10 * time.Second
	// expiryMargin lets a token outlast the check that it is fetched for.
	expiryMargin = 30 * time.Second
)

// A grant is one sign-in, bound to a server's URL by its place in the vault and to the
// issuer by the only address that it is ever refreshed at. Its JSON names are a format.
type grant struct {
	Issuer   string `json:"issuer"`
	Resource string `json:"resource"`
	TokenURL string `json:"tokenUrl"`

	ClientID     string           `json:"clientId"`
	ClientSecret string           `json:"clientSecret,omitempty"`
	AuthStyle    oauth2.AuthStyle `json:"authStyle"`
	RedirectURL  string           `json:"redirectUrl"`

	Access  string    `json:"access,omitempty"` // "" once the grant has ended
	Refresh string    `json:"refresh,omitempty"`
	Expiry  time.Time `json:"expiry,omitzero"`
}

func (g grant) validFor(margin time.Duration) bool {
	return g.Access != "" && (g.Expiry.IsZero() || time.Until(g.Expiry) > margin)
}

// A Keeper signs in and out, and hands out tokens. It is safe for concurrent use, also
// across processes.
type Keeper struct {
	dir    string
	locked func() (bool, error)
}

// NewKeeper keeps its marks and locks, which hold no secret, under the state folder.
func NewKeeper(stateDir string) *Keeper {
	return &Keeper{dir: filepath.Join(stateDir, "signins"), locked: keyringLocked}
}

// MarksDir changes whenever the user signs in or out. It has an empty file for each
// sign-in, so that the keyring is left alone for all other servers.
func (k *Keeper) MarksDir() string { return filepath.Join(k.dir, "marks") }

func vaultFor(serverURL string) vault {
	sum := sha256.Sum256([]byte(serverURL)) // the URL itself may hold a secret
	return vault{account: hex.EncodeToString(sum[:16])}
}

func (k *Keeper) mark(v vault) string { return filepath.Join(k.MarksDir(), v.account) }

// exclusively runs work while no other process can touch the grant.
func (k *Keeper) exclusively(ctx context.Context, v vault, work func() error) error {
	if err := os.MkdirAll(k.MarksDir(), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*(requestWait+keyringWait))
	defer cancel()
	lock := flock.New(filepath.Join(k.dir, v.account+".lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	return work()
}

// Token gives an access token for a URL, refreshing it silently. It never prompts.
func (k *Keeper) Token(ctx context.Context, serverURL, rejected string) (string, check.Reason) {
	v := vaultFor(serverURL)
	if _, err := os.Stat(k.mark(v)); err != nil {
		return "", check.Reason{}
	}
	var token string
	// The grant is read under the lock, so two processes never spend one refresh token.
	err := k.exclusively(ctx, v, func() error {
		g, err := bounded(ctx, keyringWait, func() (grant, error) {
			if locked, err := k.locked(); err != nil || locked {
				return grant{}, cmp.Or[error](err, check.Reason{Cause: status.CauseKeyringLocked})
			}
			return v.load()
		})
		if err == nil {
			token, err = usable(ctx, v, g, rejected)
		}
		return err
	})
	if reason, ok := errors.AsType[check.Reason](err); ok || err == nil {
		return token, reason
	}
	if errors.Is(err, keyring.ErrNotFound) {
		return "", check.Reason{Cause: status.CauseSignedOut}
	}
	return "", check.Reason{Cause: status.CauseNoKeyring, Text: err.Error()}
}

func usable(ctx context.Context, v vault, g grant, rejected string) (string, error) {
	accepted := g.Access != rejected
	if accepted && g.validFor(expiryMargin) || accepted && g.Refresh == "" && g.validFor(0) {
		return g.Access, nil
	}
	if g.Refresh == "" {
		return "", check.Reason{Cause: status.CauseSignedOut}
	}
	// From here on Quit must wait: a rotated token that is not saved is lost.
	ctx = context.WithoutCancel(ctx)
	fresh, err := g.refresh(ctx, g.Refresh)
	switch {
	case err == nil:
		g.Access, g.Refresh, g.Expiry = fresh.AccessToken, cmp.Or(fresh.RefreshToken, g.Refresh), fresh.Expiry
	case refusal(err) != "":
		g.Access, g.Refresh = "", "" // the registration may serve the next sign-in
	case accepted && g.validFor(0):
		return g.Access, nil
	default:
		return "", check.Reason{Cause: status.CauseIssuerDown}
	}
	if _, err := bounded(ctx, keyringWait, func() (struct{}, error) { return struct{}{}, v.save(g) }); err != nil {
		log.Printf("saving a refreshed token: %v", err)
	}
	if g.Access == "" {
		return "", check.Reason{Cause: status.CauseSignedOut}
	}
	return g.Access, nil
}

// refresh goes through clientcredentials because oauth2's own refresh cannot send the
// resource, which MCP requires.
func (g grant) refresh(ctx context.Context, refreshToken string) (*oauth2.Token, error) {
	client := newClient()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	config := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refreshToken}, "resource": {g.Resource}},
	}
	return config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
}

const invalidGrant = "invalid_grant"

// refusal gives the OAuth error code if the issuer has ended the grant, rather than
// merely failed to answer.
func refusal(err error) string {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if ok && slices.Contains([]string{invalidGrant, "invalid_client", "unauthorized_client", "invalid_token", "bad_refresh_token"}, answer.ErrorCode) {
		return answer.ErrorCode
	}
	return ""
}

func newClient() *http.Client {
	transport := check.NewTransport()
	transport.DisableKeepAlives = true
	return &http.Client{Timeout: requestWait, Transport: identified{transport}}
}

// identified sets our User-Agent: firewalls block the library's default.
type identified struct{ http.RoundTripper }

func (t identified) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "mcptray/"+build.Version())
	return t.RoundTripper.RoundTrip(request)
}

func (k *Keeper) store(ctx context.Context, serverURL string, g grant) error {
	v := vaultFor(serverURL)
	return k.exclusively(ctx, v, func() error {
		if err := v.save(g); err != nil {
			return check.Reason{Cause: status.CauseNoKeyring, Text: err.Error()}
		}
		// Replacing the mark changes its folder, which is how a running tray notices.
		return atomic.WriteFile(k.mark(v), strings.NewReader(""))
	})
}

// Logout forgets a server's token, and reports whether there was one.
func (k *Keeper) Logout(ctx context.Context, serverURL string) (had bool, err error) {
	v := vaultFor(serverURL)
	err = k.exclusively(ctx, v, func() error {
		_, err := k.locked()
		if err == nil {
			err = v.delete()
		}
		_, unmarked := os.Stat(k.mark(v))
		if had = err == nil; unmarked != nil {
			return nil
		}
		if err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return check.Reason{Cause: status.CauseNoKeyring, Text: err.Error()}
		}
		return os.Remove(k.mark(v))
	})
	return had, err
}
