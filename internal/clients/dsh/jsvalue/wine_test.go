//go:build wine && windows

package jsvalue

import _ "mcptray/internal/mcptest" // makes t.TempDir work under Wine
