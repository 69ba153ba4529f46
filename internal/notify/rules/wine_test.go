//go:build wine && windows

package rules

import _ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
