package i18n

// Said to and about the destinations of alerts.
const (
	TestAlertTitle    Phrase = "destination.test-title"
	TestAlertBody     Phrase = "destination.test-body"
	AlertTimedOut     Phrase = "destination.timed-out"
	AlertRefused      Phrase = "destination.refused"
	AlertNoHost       Phrase = "destination.no-host"
	AlertNoTLS        Phrase = "destination.no-tls"
	AlertNoProgram    Phrase = "destination.no-program"
	AlertHTTPStatus   Phrase = "destination.http-status"
	AlertExitCode     Phrase = "destination.exit-code"
	AlertDelivered    Phrase = "destination.delivered"
	AlertNotDelivered Phrase = "destination.not-delivered"
	DestinationAt     Phrase = "destination.at-line"
	NoDestinations    Phrase = "destination.none"
	OtherSendsAlerts  Phrase = "destination.other-sends"
	MetricsAt         Phrase = "terminal.metrics-at"
)
