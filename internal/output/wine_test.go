//go:build wine && windows

package output

import _ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
