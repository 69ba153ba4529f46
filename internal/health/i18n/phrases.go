package i18n

// Said on more than one surface.
const (
	NoServers    Phrase = "common.no-servers"
	LookedIn     Phrase = "common.looked-in"
	HowToAdd     Phrase = "common.how-to-add"
	Checking     Phrase = "common.checking"
	RefreshNow   Phrase = "common.refresh-now"
	CommentedOut Phrase = "common.commented-out"
	Problems     Phrase = "common.problems"
	OldResult    Phrase = "common.old-result"
	Since        Phrase = "common.since"
	Hint         Phrase = "common.hint"
	SignedIn     Phrase = "common.signed-in"
	NotSignedIn  Phrase = "common.not-signed-in"
)

// Said about the desktop.
const (
	AlreadyRunning Phrase = "desktop.already-running"
	LookInTray     Phrase = "desktop.look-in-tray"
	InTray         Phrase = "desktop.in-tray"
	NoTrayHost     Phrase = "desktop.no-tray-host"
	NoTrayHint     Phrase = "desktop.no-tray-hint"
	NoDesktop      Phrase = "desktop.no-desktop"
	ActionFailed   Phrase = "desktop.action-failed"
	Gone           Phrase = "desktop.gone"
	TemporaryBuild Phrase = "desktop.temporary-build"
	Translocated   Phrase = "desktop.translocated"
)

// Said in the terminal.
const (
	ColumnServer  Phrase = "terminal.column-server"
	ColumnState   Phrase = "terminal.column-state"
	ColumnTools   Phrase = "terminal.column-tools"
	ColumnTime    Phrase = "terminal.column-time"
	ColumnClients Phrase = "terminal.column-clients"
	ColumnDetail  Phrase = "terminal.column-detail"
	WillCheck     Phrase = "terminal.will-check"
	WontCheck     Phrase = "terminal.wont-check"
	Removed       Phrase = "terminal.removed"
	Resolved      Phrase = "terminal.resolved"
	UnknownName   Phrase = "terminal.unknown-name"
	NotStoring    Phrase = "terminal.not-storing"
	DetailsAt     Phrase = "terminal.details-at"
	StatusAt      Phrase = "terminal.status-at"
	DemoIntro     Phrase = "terminal.demo-intro"
	DemoEnd       Phrase = "terminal.demo-end"
	OpenToSignIn  Phrase = "terminal.open-to-sign-in"
	SignedOut     Phrase = "terminal.signed-out"
	NoToken       Phrase = "terminal.no-token"
	CannotSignIn  Phrase = "terminal.cannot-sign-in"
	Ambiguous     Phrase = "terminal.ambiguous"
	NoHome        Phrase = "terminal.no-home"
	NoDemo        Phrase = "terminal.no-demo"
	BackToMcptray Phrase = "terminal.back-to-mcptray"
)
