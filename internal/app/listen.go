package app

import (
	"log"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/web/metrics"
)

// A listener keeps a server at the address of its setting.
type listener struct {
	*service
	listen    func(address string) error
	addresses func() string // in words for the user

	serving  string // where the server is; a move that fails leaves it there
	reported string // the address that could not be had
}

func (s *service) pageListener() *listener {
	return &listener{service: s, listen: s.web.Listen, addresses: func() string {
		route, page := s.web.Addresses()
		return s.language().Say(i18n.TerminalStatusAt, "url", route) + "\n" + s.language().Say(i18n.TerminalDetailsAt, "url", page)
	}}
}

func (s *service) metricsListener(server *metrics.Server) *listener {
	addresses := func() string { return s.language().Say(i18n.TerminalMetricsAt, "url", server.URL()) }
	return &listener{service: s, listen: server.Listen, addresses: addresses}
}

// follow reports a busy port once, and tries it again with each snapshot.
func (l *listener) follow(address string) {
	if address == l.serving {
		l.reported = ""
		return
	}
	err := l.listen(address)
	if err == nil {
		l.serving, l.reported = address, ""
		if address != "" {
			l.user.listening(l.addresses())
		}
		return
	}
	if l.reported != address {
		l.reported = address
		reason := health.CauseCannotListen.With(address).Quoting(err.Error())
		log.Print(l.language().Detail(reason))
		l.user.trouble(l.language().Detail(reason), l.language().Hint(reason))
	}
}
