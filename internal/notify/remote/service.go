package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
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

// The child's exit codes. Go's own, for a panic, is 2.
const (
	exitUndelivered = 10
	exitBadAddress  = 11
	exitWithPhrase  = 12 // it prints which one
)

// A letter goes to the child on its stdin, where other accounts cannot read the URL.
type letter struct{ URL, Title, Body string }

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
	input, err := json.Marshal(letter{URL: d.words[0], Title: title, Body: body})
	if err != nil {
		return err
	}
	cmd, err := sendTask.Command()
	if err != nil {
		return err
	}
	spec := proc.Spec{Command: cmd.Path, Args: cmd.Args[1:], Environ: os.Environ()}
	output, code, err := run(ctx, spec, bytes.NewReader(input), networkTimeout+time.Second)
	switch {
	case err != nil || code == 0:
		return err
	case code == exitUndelivered:
		return errors.New(string(output))
	case code == exitWithPhrase:
		return i18n.NewError(i18n.Phrase(output))
	case code == exitBadAddress:
		return errBadAddress
	}
	return refusal{i18n.AlertExitCode, code}
}

// sendOne sends the message on stdin.
func sendOne() (exitCode int) {
	var wanted letter
	err := json.NewDecoder(os.Stdin).Decode(&wanted)
	if err == nil {
		err = wanted.send()
	}
	switch {
	case errors.Is(err, errBadAddress):
		return exitBadAddress
	case commonFailure(err) != "":
		fmt.Print(commonFailure(err))
		return exitWithPhrase
	case err != nil:
		fmt.Print(rootCause(err))
		return exitUndelivered
	}
	return 0
}

func (l letter) send() error {
	address, err := url.Parse(l.URL)
	if err != nil {
		return errBadAddress
	}
	service, err := new(router.ServiceRouter).Locate(l.URL)
	switch {
	case err != nil && serviceName(address) == "matrix": // it signs in at this point, so the server may be at fault
		return err
	case err != nil:
		return errBadAddress
	}
	params := l.heading(address)
	return service.Send(l.Title+"\n"+l.Body, &params)
}

// heading is for the services that would put "Shoutrrr notification" over the message.
func (l letter) heading(address *url.URL) types.Params {
	if query := address.Query(); query.Has("subject") || query.Has("title") {
		return types.Params{}
	}
	switch serviceName(address) {
	case "smtp":
		return types.Params{"subject": mime.QEncoding.Encode("utf-8", l.Title)}
	case "gotify", "pushbullet":
		return types.Params{"title": "mcptray"}
	}
	return types.Params{}
}
