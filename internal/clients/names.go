package clients

import (
	"cmp"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

// notAName is the fault of a key that takes a variable's name and holds something else, which is never shown.
// It is zero for a name. The other key is the one that takes values.
func (d *draft) notAName(written, key, other string) health.Reason {
	if written == "" || isName(written) && !secret.IsToken(written) {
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
