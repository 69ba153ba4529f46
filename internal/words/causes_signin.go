package words

import "mcptray/internal/check"

var signInCauses = map[check.Cause]causeText{}
