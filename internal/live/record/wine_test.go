//go:build wine && windows

package record

import _ "mcptray/internal/testkit/mcptest"
