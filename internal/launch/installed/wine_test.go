//go:build wine && windows

package installed

import _ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
