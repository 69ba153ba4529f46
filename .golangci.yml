version: "2"

run:
  build-tags: [e2e, bench]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, lll, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    depguard:
      # One rule for each folder under internal. The layers are described in docs/contributing/architecture.md.
      rules:
        sys: # plumbing that knows nothing of MCP
          list-mode: lax
          files: ["!$test", "**/internal/sys/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/sys
        health: # the vocabulary and its words
          list-mode: lax
          files: ["!$test", "**/internal/health/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/health
            - mcptray/internal/sys
        launch: # command lines and process trees
          list-mode: lax
          files: ["!$test", "**/internal/launch/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/launch
            - mcptray/internal/sys
        clients: # what is configured
          list-mode: lax
          files: ["!$test", "**/internal/clients/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/clients
            - mcptray/internal/health
            - mcptray/internal/launch
            - mcptray/internal/sys
        check: # one handshake
          list-mode: lax
          files: ["!$test", "**/internal/check/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/check
            - mcptray/internal/clients/spec
            - mcptray/internal/health
            - mcptray/internal/launch
            - mcptray/internal/sys
        live: # the running clients
          list-mode: lax
          files: ["!$test", "**/internal/live/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/live
            - mcptray/internal/clients/spec
            - mcptray/internal/health
            - mcptray/internal/launch
            - mcptray/internal/sys
        diagnose: # pure: facts come in as arguments
          list-mode: lax
          files: ["!$test", "**/internal/diagnose/**"]
          deny: [{pkg: mcptray/}, {pkg: os$}, {pkg: os/exec}]
          allow:
            - mcptray/internal/diagnose
            - mcptray/internal/check$
            - mcptray/internal/clients/spec
            - mcptray/internal/health
            - mcptray/internal/launch
            - mcptray/internal/live
            - mcptray/internal/sys
        store: # what is kept
          list-mode: lax
          files: ["!$test", "**/internal/store/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/store
            - mcptray/internal/health
            - mcptray/internal/sys
        roster: # entries merged into servers
          list-mode: lax
          files: ["!$test", "**/internal/roster/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/roster
            - mcptray/internal/check$
            - mcptray/internal/clients
            - mcptray/internal/diagnose
            - mcptray/internal/health
            - mcptray/internal/launch
            - mcptray/internal/store$
            - mcptray/internal/sys
        monitor: # emits events, and does not know who takes them
          list-mode: lax
          files: ["!$test", "**/internal/monitor/**"]
          deny: [{pkg: mcptray/}]
          allow:
            - mcptray/internal/monitor
            - mcptray/internal/check
            - mcptray/internal/clients/spec
            - mcptray/internal/diagnose
            - mcptray/internal/health
            - mcptray/internal/launch
            - mcptray/internal/live
            - mcptray/internal/roster
            - mcptray/internal/store$
            - mcptray/internal/sys
        notify: # takes events
          list-mode: lax
          files: ["!$test", "**/internal/notify/**"]
          deny: [{pkg: mcptray/}, {pkg: github.com/dop251/goja}, {pkg: github.com/modelcontextprotocol}, {pkg: golang.org/x/oauth2}]
          allow:
            - mcptray/internal/notify
            - mcptray/internal/health
            - mcptray/internal/launch/proc # to run the user's command
            - mcptray/internal/output$ # the event is the one that watch --json prints
            - mcptray/internal/store$
            - mcptray/internal/sys
            - mcptray/assets
        output: # shows snapshots
          list-mode: lax
          files: ["!$test", "**/internal/output/**"]
          deny: [{pkg: mcptray/}, {pkg: github.com/dop251/goja}, {pkg: github.com/modelcontextprotocol}, {pkg: golang.org/x/oauth2}]
          allow:
            - mcptray/internal/output
            - mcptray/internal/health
            - mcptray/internal/sys
        tray: # shows snapshots
          list-mode: lax
          files: ["!$test", "**/internal/tray/**"]
          deny: [{pkg: mcptray/}, {pkg: github.com/dop251/goja}, {pkg: github.com/modelcontextprotocol}, {pkg: golang.org/x/oauth2}]
          allow:
            - mcptray/internal/tray
            - mcptray/internal/health
            - mcptray/internal/sys
            - mcptray/assets
        web: # shows snapshots
          list-mode: lax
          files: ["!$test", "**/internal/web/**"]
          deny: [{pkg: mcptray/}, {pkg: github.com/dop251/goja}, {pkg: github.com/modelcontextprotocol}, {pkg: golang.org/x/oauth2}]
          allow:
            - mcptray/internal/web
            - mcptray/internal/health
            - mcptray/internal/output
            - mcptray/internal/sys
            - mcptray/assets
        app: # the wiring may import any layer
          files: ["!$test", "**/internal/app/**"]
          deny: [{pkg: mcptray/internal/testkit}]
        testkit: # drives the program from outside
          files: ["**/internal/testkit/**"]
          deny: [{pkg: mcptray/internal/app}, {pkg: mcptray/internal/monitor}]
    lll: {line-length: 140}
    misspell: {ignore-rules: [signins]} # a stored folder's name
    nolintlint: {require-explanation: true, require-specific: true}
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments: [{allowed-packages: [mcptray/internal/testkit/mcptest]}]
    staticcheck:
      dot-import-whitelist: [mcptray/internal/testkit/mcptest]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
