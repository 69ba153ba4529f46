//go:build wine && windows

package edt

import _ "mcptray/internal/mcptest" // makes t.TempDir work under Wine
