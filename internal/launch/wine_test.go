//go:build wine && windows

package launch

import _ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
