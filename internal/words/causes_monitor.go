package words

import "mcptray/internal/check"

var monitorCauses = map[check.Cause]causeText{}
