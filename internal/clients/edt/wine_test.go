//go:build wine && windows

package edt

import _ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
