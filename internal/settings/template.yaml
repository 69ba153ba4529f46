## mcptray settings. Remove the "# " before a line to use it; edits apply within seconds.
## A duration is 90s, 5m or bare seconds. Command-line flags win over this file.

## How often to check (at least 15s), and how long each stage of a check may take.
# interval: 5m
# stdioInterval: 30m
# timeout: 10s
# stdioTimeout: 30s

## Where to look. By default: every client and every DeepSeek Harness profile.
# clients: [dsh, cursor]
# profile: desktop
# configs: [~/team/mcp.json]

## Folders whose own MCP configs you trust: their commands will be run.
# projects: [~/src/shop]

## 1C:EDT. By default the roots and ports are those of the router's arguments.
# edt:
#   roots: [~/edt]
#   ports: 8760-8790
#   enabled: true
#   scan: true
#   timeout: 2.5s

## Serve the status route and the Details page on a fixed loopback port.
# listen: 127.0.0.1:7391

## en or ru. By default, the system's language.
# language: en

## Notice within seconds that a plain-HTTP server's port has closed or opened.
# watchPorts: true

## When started without a terminal, take PATH and variables from the login shell.
# loginShell: true

## Notify whenever a server's tools change, not only when it loses them all.
# notifyToolChanges: false

## Per server, by name or by the id that "mcptray list" shows.
# servers:
#   edt-router: {interval: 15m, timeout: 60s}
#   old-thing: {ignore: true}
#   over-ssh: {automatic: true}
#   tracker: {clientId: my-registered-client}
