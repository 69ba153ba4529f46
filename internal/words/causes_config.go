package words

import "mcptray/internal/check"

var configCauses = map[check.Cause]causeText{}
