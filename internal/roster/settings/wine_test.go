//go:build wine && windows

package settings

import _ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
