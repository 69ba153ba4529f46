package i18n

import "mcptray/internal/health"

// Said by status, tools and list --strict.
const (
	NoMonitor       Phrase = "terminal.no-monitor"
	StartMonitor    Phrase = "terminal.start-monitor"
	AboutTokens     Phrase = "terminal.about-tokens"
	TokensEstimated Phrase = "terminal.tokens-estimated"
	ColumnClient    Phrase = "terminal.column-client"
	ColumnServers   Phrase = "terminal.column-servers"
	ColumnTokens    Phrase = "terminal.column-tokens"
	WouldRefuse     Phrase = "terminal.would-refuse"
)

// Said about a lock file.
const (
	LockNeeded    Phrase = "lock.needed"
	LockMissing   Phrase = "lock.missing"
	LockNotAFile  Phrase = "lock.not-a-file"
	LockTooLarge  Phrase = "lock.too-large"
	LockDamaged   Phrase = "lock.damaged"
	LockDamagedAt Phrase = "lock.damaged-at"
	LockNewer     Phrase = "lock.newer"
	LockMatches   Phrase = "lock.matches"
	LockDiffers   Phrase = "lock.differs"
	LockAccept    Phrase = "lock.accept"
	LockWritten   Phrase = "lock.written"
	LockKept      Phrase = "lock.kept"
	LockUnlisted  Phrase = "lock.unlisted"
)

// DifferenceOf words a kind of difference. Its places are {tool} and {fields}.
func DifferenceOf(kind health.DifferenceKind) Phrase { return Phrase("lock." + kind) }
