package words

import "mcptray/internal/check"

var checkCauses = map[check.Cause]causeText{}

func specificHint(check.Reason) (Phrase, bool) { return Phrase{}, false }
