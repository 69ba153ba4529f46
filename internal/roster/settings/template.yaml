## {intro}

## {timing}
# interval: 5m
# stdioInterval: auto
# timeout: 10s
# stdioTimeout: 30s

## {places}
# clients: [dsh, cursor]
# profile: desktop
# configs: [~/team/mcp.json]

## {projects}
# projects: [~/src/shop]

## {edt}
# edt:
#   roots: [~/edt]
#   ports: 8760-8790
#   enabled: true
#   scan: true
#   timeout: 2.5s

## {listen}
# listen: 127.0.0.1:7391

## {metrics}
# metricsListen: 127.0.0.1:9391

## {alerts}
# alerts:
#   - url: ntfy://ntfy.example.com/${NTFY_TOPIC}
#   - webhook: https://hooks.example.com/mcp
#     after: 2m
#   - command: [page-me, --urgent]

## {language}
# language: en

## {watch-ports}
# watchPorts: true

## {watch-clients}
# watchClients: true

## {login-shell}
# loginShell: true

## {tool-changes}
# notifyToolChanges: false

## {servers}
# servers:
#   edt-router: {interval: 15m, timeout: 60s}
#   old-thing: {ignore: true}
#   over-ssh: {automatic: true}
#   github: {call: {tool: get_me, arguments: {}}}
#   tracker: {clientId: my-app, clientSecret: '${TRACKER_SECRET}', callbackPort: 3118, scopes: [read]}
