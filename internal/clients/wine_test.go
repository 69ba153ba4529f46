//go:build wine && windows

package clients

import _ "mcptray/internal/testkit/mcptest"
