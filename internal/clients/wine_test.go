//go:build wine && windows

package clients

import _ "mcptray/internal/mcptest" // makes t.TempDir work under Wine
