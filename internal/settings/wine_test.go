//go:build wine && windows

package settings

import _ "mcptray/internal/mcptest" // makes t.TempDir work under Wine
