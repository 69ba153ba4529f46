package clients

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func gemini() *client {
	return &client{
		id: "gemini",
		userFiles: func(s *configscan.Scan) []source {
			return []source{{path: geminiFile(s, "settings.json")}, {path: geminiSystemFile(s), minor: true}}
		},
		projectFiles: []string{".gemini/settings.json"},
		strictness:   configscan.Strictness{Rejects: document.TrailingComma | document.UTF16 | document.BOM, Stops: true},
		spelling: spelling{
			httpURL:         "httpUrl",
			urlFirst:        true,
			textOnly:        inEnv | inHeaders,
			schema:          schema{positive: []string{"timeout"}},
			ignoresSwitches: true,
			timeouts:        []timeoutKey{{"timeout", time.Millisecond}},
		},
		variables: []substitution{
			{brackets: shellStyle, forms: plainName | withDefault, in: everywhere, unset: unsetKept, emptyIsUnset: true},
			{brackets: percents, forms: plainName, in: inEnv | inHeaders, unset: unsetEmpty},
			{brackets: shellStyle, forms: plainName | withDefault | anyText, in: inEnv | inHeaders, unset: unsetEmpty, emptyIsUnset: true},
		},
		environment: geminiEnvironment,
		adjust:      adjustGemini,
		policy:      newGeminiPolicy,
		plugins:     geminiExtensions,
		prepare:     steps{loadGeminiDotenv, coerceGeminiValues},
	}
}

func geminiFile(s *configscan.Scan, name string) string {
	return filepath.Join(s.PathFrom("GEMINI_CLI_HOME", s.Home), ".gemini", name)
}

func geminiSystemFile(s *configscan.Scan) string {
	folder := map[string]string{"darwin": "/Library/Application Support/GeminiCli", "windows": `C:\ProgramData\gemini-cli`}[s.GOOS]
	return filepath.Join(s.SystemPath(cmp.Or(folder, "/etc/gemini-cli")), "settings.json")
}

func adjustGemini(d *draft) {
	switch written := d.node.Get("type").Scalar(); {
	case d.Transport == health.HTTP && written == "http":
		d.Traits.NoSSEFallback = true
	case d.Reason.Cause == health.CauseNoCommand && d.node.Has("tcp"):
		d.Standing, d.Reason = spec.Unknowable, health.Reason{Cause: health.CauseNoTransport, Subject: "WebSocket"}
	}
	d.Traits.StartupTimeout = d.Timeout
}

// geminiSecretValue matches keys, certificates, URLs with a password and well-known tokens.
var geminiSecretValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)-----BEGIN ((RSA|OPENSSH|EC|PGP) PRIVATE KEY|CERTIFICATE)-----|` +
		`(https?|ftp|smtp)://[^:\s]+:[^@\s]+@|(gh[pousr]|github_pat)_\w{36}|AIzaSy[\w-]{33}|AKIA[A-Z0-9]{16}|` +
		`eyJ[\w-]*\.[\w-]*\.|[sr]k_(live|test)_[A-Z0-9]{24}|xox[abpr]-[A-Z0-9-]`)
})

func geminiEnvironment(m configscan.Machine) configscan.Env {
	blocked := strings.Fields(`CLIENT_ID DB_URI CONNECTION_STRING DATABASE_URL AWS_DEFAULT_REGION AZURE_CLIENT_ID
		AZURE_TENANT_ID SLACK_WEBHOOK_URL TWILIO_ACCOUNT_SID GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_ACCOUNT FIREBASE_PROJECT_ID`)
	return m.Env.Filter(func(name, value string) bool {
		if name = strings.ToUpper(name); strings.HasPrefix(name, "GEMINI_CLI_") {
			return true
		}
		return !slices.Contains(blocked, name) && !geminiSecretValue().MatchString(value) && !configscan.NameContains(name,
			"TOKEN", "SECRET", "PASSWORD", "PASSWD", "KEY", "AUTH", "CREDENTIAL", "CREDS", "PRIVATE", "CERT")
	})
}

type geminiPolicy struct {
	openPolicy
	trustsAll bool
	rules     []trustRule
}

type trustRule struct {
	recorded string // the folder in which the user answered
	covers   string
	trusted  bool
}

func newGeminiPolicy(r *reading) policy {
	p := geminiPolicy{openPolicy: openPolicy{r}}
	for _, from := range r.layers {
		if enabled := from.root.Get("security", "folderTrust", "enabled"); enabled.Is(document.Bool) {
			p.trustsAll = enabled.IsFalse()
		}
	}
	for _, field := range r.OpenSupport(geminiFile(r.Scan, "trustedFolders.json"), &wholeJSON, "").Root.Fields() {
		rule := trustRule{field.Key, field.Key, field.Value.Scalar() == "TRUST_FOLDER"}
		if field.Value.Scalar() == "TRUST_PARENT" {
			rule.covers, rule.trusted = filepath.Dir(filepath.Clean(field.Key)), true
		}
		p.rules = append(p.rules, rule)
	}
	return p
}

func (p geminiPolicy) projects() []string {
	folders := make([]string, len(p.rules))
	for i, rule := range p.rules {
		folders[i] = rule.recorded
	}
	return folders
}

// files follows the most specific rule.
func (p geminiPolicy) files(folder string) []source {
	var nearest trustRule
	for _, rule := range p.rules {
		closer := cmp.Or(len(rule.covers)-len(nearest.covers), len(rule.recorded)-len(nearest.recorded)) > 0
		if closer && p.Within(folder, rule.covers) {
			nearest = rule
		}
	}
	if !nearest.trusted && !p.trustsAll {
		return nil
	}
	return p.openPolicy.files(folder)
}

func (p geminiPolicy) review(in project, servers []definition) []definition {
	if len(servers) == 0 {
		return nil
	}
	settings := slices.Clone(p.layers)
	if in.folder != "" {
		settings = append(settings, servers[0].from)
		system := p.layers[len(p.layers)-1].root.Get("mcpServers")
		servers = slices.DeleteFunc(servers, func(d definition) bool { return system.Has(d.name) })
	}
	for _, from := range settings {
		switchOff(servers, disabled, listedIn(from.root.Get("mcp", "excluded")))
		if allowed := from.root.Get("mcp", "allowed"); len(allowed.Items()) > 0 {
			isAllowed := listedIn(allowed)
			switchOff(servers, disabled, func(d definition) bool { return !isAllowed(d) })
		}
	}
	switches := p.OpenSupport(geminiFile(p.Scan, "mcp-server-enablement.json"), &wholeJSON, "").Root
	switchOff(servers, disabled, func(d definition) bool {
		return switches.Get(strings.ToLower(strings.TrimSpace(d.name)), "enabled").IsFalse()
	})
	return servers
}
