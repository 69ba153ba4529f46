package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/push/ntfy"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/launch/proc"
	"mcptray/internal/output"
	"mcptray/internal/sys/child"
)

// shoutrrr cannot be interrupted, and some of its services have no timeout or keep their connections. So each
// message is sent by a process of its own, which can be ended and takes its memory with it.
const sendTask child.Task = "--send-alert"

func init() { sendTask.Serve(sendOne) }

// A message goes to the child on its stdin, where other accounts cannot read the URL. The child prints a failure, or nothing.
type message struct {
	URL, Title, Body string
	Timeout          time.Duration
}

// serviceName is "generic" for generic+https://….
func serviceName(address *url.URL) string {
	name, _, _ := strings.Cut(address.Scheme, "+")
	return name
}

func isService(address *url.URL) bool {
	_, err := new(router.ServiceRouter).NewService(serviceName(address))
	return err == nil
}

func (d *Destination) sendToService(ctx context.Context, alert health.Alert) error {
	title, body := output.Message(d.language, alert, time.Now())
	input, err := json.Marshal(message{URL: d.words[0], Title: title, Body: body, Timeout: d.timeout})
	if err != nil {
		return err
	}
	cmd, err := sendTask.Command()
	if err != nil {
		return err
	}
	spec := proc.Spec{Command: cmd.Path, Args: cmd.Args[1:], Environ: os.Environ()}
	printed, code, err := run(ctx, spec, bytes.NewReader(input), d.timeout+connectTimeout) // so that the child's own limit comes first
	if err != nil || code == 0 {
		return err
	}
	var failed failure
	if json.Unmarshal(printed, &failed) != nil {
		return failure{Phrase: i18n.DestinationExitCode, Code: code}
	}
	return failed
}

// sendOne sends the message on stdin.
func sendOne() (exitCode int) {
	var m message
	err := json.NewDecoder(os.Stdin).Decode(&m)
	if err == nil {
		err = m.send()
	}
	if err != nil {
		_ = json.NewEncoder(os.Stdout).Encode(failureFrom(err))
		return 1
	}
	return 0
}

func (m message) send() error {
	address, err := url.Parse(m.URL)
	if err != nil {
		return errBadAddress
	}
	ctx, cancel := context.WithTimeout(context.Background(), m.Timeout)
	defer cancel()
	ours := &transport{ctx: ctx}
	http.DefaultTransport = ours
	service, err := new(router.ServiceRouter).Locate(m.URL)
	switch {
	case err != nil && serviceName(address) == "matrix": // it signs in at this point, so the server may be at fault
		return cmp.Or(ours.failed, err)
	case err != nil:
		return errBadAddress
	}
	switch own := service.(type) { // these have transports of their own
	case *ntfy.Service:
		ours.tls = &tls.Config{InsecureSkipVerify: own.Config.DisableTLSVerification}
		own.SetHTTPClient(http.DefaultClient)
	case interface{ GetHTTPClient() *http.Client }: // Gotify and Mattermost
		if theirs, ok := own.GetHTTPClient().Transport.(*http.Transport); ok {
			ours.tls = theirs.TLSClientConfig
		}
		own.GetHTTPClient().Transport = ours
	}
	params := m.heading(address)
	err = service.Send(m.Title+"\n"+m.Body, &params)
	return cmp.Or(ours.failed, err)
}

// heading is for the services that would put "Shoutrrr notification" over the message.
func (m message) heading(address *url.URL) types.Params {
	if query := address.Query(); query.Has("subject") || query.Has("title") {
		return types.Params{}
	}
	switch serviceName(address) {
	case "smtp":
		return types.Params{"subject": mime.QEncoding.Encode("utf-8", m.Title)}
	case "gotify", "pushbullet":
		return types.Params{"title": "mcptray"}
	}
	return types.Params{}
}
