package entry

import "mcptray/internal/check"

// CauseDisabled marks an entry that is switched off in its client.
const CauseDisabled check.Cause = "disabled"
