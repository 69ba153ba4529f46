package diagnose

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
	"mcptray/internal/sys/pattern"
)

// protectedFolders are those in the home folder that macOS opens to each app separately.
const protectedFolders = `Desktop|Documents|Downloads|Pictures/[^/]+\.photoslibrary|` +
	`Library/(Mobile Documents|CloudStorage|Mail|Messages|Safari|Calendars|Containers|Group Containers|Application Support/AddressBook)`

var (
	// A privacy denial is EPERM. A file's own permissions give EACCES, "permission denied".
	deniedLine = pattern.New(`(?i)\bEPERM\b|operation not permitted`)
	// ownFolderLine is how shells, Node and Python say that they may not read their working folder.
	ownFolderLine = pattern.New(`getcwd|uv_cwd|(?i:current (working )?directory)`)
	noRouteLine   = pattern.New(`(?i)\bEHOSTUNREACH\b|no route to host`)
	ipAddress     = pattern.New(`\b\d+\.\d+\.\d+\.\d+\b|\b[fF][c-eC-E][0-9a-fA-F]{2}:[0-9a-fA-F:]+`)
)

// deniedByMacOS names the privacy setting that failed the check, if one did. The client has settings of its own.
func deniedByMacOS(c Check) health.Reason {
	if c.MacHome == "" || !c.Failure.Cause.Ended() && c.Failure.Cause != health.CauseCannotStart && c.Failure.Cause != health.CauseNetwork {
		return health.Reason{}
	}
	protected := regexp.MustCompile(`(?i)(` + regexp.QuoteMeta(c.MacHome) + `/(` + protectedFolders + `)|/Volumes/[^/'":]+)($|[/'": ])`)
	lines := remedy.Statements(c.Stderr)
	if !c.Failure.Cause.Ended() {
		lines = []string{c.Failure.Arg("program") + ": " + c.Failure.Quote}
	}
	for _, line := range slices.Backward(lines) {
		places := line
		if ownFolderLine.In(line) || !strings.Contains(line, "/") || c.Failure.Cause == health.CauseCannotStart {
			places += " " + c.Target.Dir
		}
		folder, address := protected.FindStringSubmatch(places), localAddressIn(line)
		switch {
		case deniedLine.In(line) && folder != nil:
			return health.CausePrivateFolder.With(folder[1])
		// A host that is switched off gives the same error. Once it has been reached, that is the likelier reason.
		case noRouteLine.In(line) && address != "" && !c.Worked:
			return health.CausePrivateNetwork.With(address)
		case remedy.IsException(line): // it lived through whatever came before
			return health.Reason{}
		}
	}
	return health.Reason{}
}

func localAddressIn(line string) string {
	for _, text := range ipAddress().FindAllString(line, -1) {
		if address, err := netip.ParseAddr(text); err == nil && (address.IsPrivate() || address.IsLinkLocalUnicast()) {
			return text
		}
	}
	return ""
}
