//go:build e2e && linux

package e2e

import (
	"strings"

	"mcptray/internal/testkit/mcptest"
)

const soundSchema = `"inputSchema":{"type":"object"},`

// flawedTools are the fields of one tool, by the name of the entry whose server lists it.
var flawedTools = map[string]string{
	"sound":        soundSchema + `"title":"Sound"`,
	"noschema":     `"title":"Bare"`,
	"nullschema":   `"inputSchema":null`,
	"untyped":      `"inputSchema":{"properties":{}}`,
	"emptyschema":  `"inputSchema":{}`,
	"mistyped":     `"inputSchema":{"type":"string"}`,
	"trueproperty": `"inputSchema":{"type":"object","properties":{"x":true}}`,
	"nullmembers":  `"inputSchema":{"type":"object","properties":null}`,
	"listmembers":  `"inputSchema":{"type":"object","properties":[]}`,
	"nullrequired": `"inputSchema":{"type":"object","required":null}`,
	"textproperty": `"inputSchema":{"type":"object","properties":{"x":"string"}}`,
	"nullproperty": `"inputSchema":{"type":"object","properties":{"x":null}}`,
	"textrequired": `"inputSchema":{"type":"object","required":"x"}`,
	"textout":      soundSchema + `"outputSchema":"x"`,
	"listnotes":    soundSchema + `"annotations":[]`,
	"listmeta":     soundSchema + `"_meta":[]`,
	"dangling":     soundSchema + `"outputSchema":{"type":"object","properties":{"x":{"$ref":"#/$defs/x"}}}`,
	"untypedout":   soundSchema + `"outputSchema":{"properties":{}}`,
	"arrayout":     soundSchema + `"outputSchema":{"type":"array"}`,
	"nullout":      soundSchema + `"outputSchema":null`,
	"nullnotes":    soundSchema + `"annotations":null`,
	"nullhint":     soundSchema + `"annotations":{"readOnlyHint":null}`,
	"texthint":     soundSchema + `"annotations":{"readOnlyHint":"yes"}`,
	"nulltitle":    soundSchema + `"title":null`,
	"numbertitle":  soundSchema + `"title":1`,
	"nulltext":     soundSchema + `"description":null`,
	"nullicons":    soundSchema + `"icons":null`,
	"nullmeta":     soundSchema + `"_meta":null`,
	"nullrun":      soundSchema + `"execution":null`,
}

func flawedList(name string) string {
	fields := flawedTools[name]
	if !strings.Contains(fields, "description") {
		fields += `,"description":"Does one thing."`
	}
	return `{"tools":[{"name":"tool_0",` + fields + `}]}`
}

// listFlawed answers tools/list for an entry of flawedTools.
func listFlawed(e mcptest.Exchange) bool {
	name := e.HTTP.URL.Query().Get("n")
	if flawedTools[name] != "" {
		e.JSON(e.Reply(flawedList(name)))
	}
	return flawedTools[name] != ""
}

// flawedScript is a stdio server whose list is in the file that its argument names.
const flawedScript = `#!/bin/sh
while read -r line; do
	id=$(echo "$line" | sed -nE 's/.*"id":("[^"]*"|[0-9]+).*/\1/p')
	case $line in
	*'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"a","version":"1"}}' ;;
	*'"tools/list"'*) answer="\"result\":$(cat "${0%/*}/$1.json")" ;;
	*) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
	esac
	[ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$answer}"
done
`

// flawHomes has an entry for each flaw, once with the fields for a URL and once with those for a command.
func flawHomes(file string, layout func(entries) string, web, command, lacks string) []home {
	remote, local, lists := entries{}, entries{}, files{"flaws/serve": flawedScript}
	for name := range flawedTools {
		remote[name], local[name], lists["flaws/"+name+".json"] = web, command, flawedList(name)
	}
	lists[file] = layout(local)
	return []home{
		{name: "flawed-tools-http", files: files{file: layout(remote)}, lacks: lacks},
		{name: "flawed-tools-stdio", files: lists, lacks: lacks},
	}
}

const (
	serveFlawed = `"command": "@HOME@/flaws/serve", "args": ["@N@"]`

	wrongInput   = "noschema nullschema listmembers textproperty nullproperty textrequired "
	wrongFields  = "numbertitle texthint listnotes listmeta "
	untypedInput = "untyped emptyschema mistyped "
	looseInput   = "trueproperty nullmembers nullrequired "
	nullFields   = "nullnotes nullhint nulltitle nulltext nullicons nullmeta nullrun "
	badOutput    = "arrayout untypedout nullout textout "
	allButOutput = wrongInput + wrongFields + untypedInput + looseInput + nullFields
)

var (
	claudeFlaws = flawHomes(".claude.json", mcpServers, typedWeb, serveFlawed, wrongInput+wrongFields+untypedInput+"textout")
	codexFlaws  = flawHomes(".codex/config.toml", entries.toml, codexWeb,
		"command = '@HOME@/flaws/serve'\nargs = ['@N@']\n", wrongInput+wrongFields+"textout")
	geminiFlaws   = flawHomes(".gemini/settings.json", geminiSettings, web, serveFlawed, allButOutput+badOutput)
	openCodeFlaws = flawHomes(".config/opencode/opencode.json", openCodeConfig,
		`"type": "remote", `+web, `"type": "local", "command": ["@HOME@/flaws/serve", "@N@"]`, allButOutput)
	copilotFlaws = flawHomes(copilotFile, mcpServers, typedWeb, serveFlawed, "")
	dshFlaws     = flawHomes(dshFile, entries.dsh, dshWeb, "transport: stdio, "+serveFlawed, allButOutput+badOutput)
)
