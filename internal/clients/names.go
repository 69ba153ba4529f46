package clients

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const shortestToken = 20

var tokenPrefixes = []string{
	"ghp_", "gho_", "github_pat_", "glpat-", "sk-", "sk_live_", "sk_test_", "xoxb-", "xoxp-", "ntn_", "sbp_", "hf_",
}

// looksLikeToken tells a credential from a variable's name: by a known prefix, or by a long run of letters and digits.
func looksLikeToken(text string) bool {
	if len(text) < shortestToken {
		return false
	}
	hasPrefix := slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	return hasPrefix || slices.ContainsFunc(strings.Split(text, "_"), func(run string) bool {
		return len(run) >= shortestToken && len(strings.FieldsFunc(run, unicode.IsDigit)) > 2
	})
}

// notAName is the fault of a key that takes a variable's name and holds something else, which is never shown.
// It is zero for a name. The other key is the one that takes values.
func (d *draft) notAName(written, key, other string) health.Reason {
	if written == "" || isName(written) && !looksLikeToken(written) {
		return health.Reason{}
	}
	bare := strings.Trim(strings.TrimPrefix(written, "${env:"), "${}%")
	if isName(bare) && showableName(bare) == bare {
		return health.Reason{Cause: health.CauseMarkedName, Subject: key, Text: bare}
	}
	d.Secrets = append(d.Secrets, written)
	return health.Reason{Cause: health.CauseValueForName, Subject: key, Text: other}
}

// readBearerVariable sends the token in the variable that a key names. Without one the client gives up on the entry.
func (d *draft) readBearerVariable(key, headersKey string) {
	name := d.node.Get(key).Scalar()
	if token := d.reading.ownEnv.Get(name); token != "" {
		d.setBearer(token)
		return
	}
	unset := health.Reason{Cause: health.CauseUnsetVar, Subject: showableName(name)}
	d.Settle(spec.Refused, cmp.Or(d.notAName(name, key, headersKey), unset))
}
