package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func jsonString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func everyByte(format string) func(string) string {
	return func(text string) (spelt string) {
		for _, b := range []byte(text) {
			spelt += fmt.Sprintf(format, b)
		}
		return spelt
	}
}

func wrapped(text string) string {
	var lines []string
	for line := range slices.Chunk([]rune(text), 7) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\r\n    ")
}

func inBase64(encoding *base64.Encoding, before string) func(string) string {
	return func(text string) string { return encoding.EncodeToString([]byte(before + text)) }
}

var spellings = map[string]func(string) string{
	"query":          url.QueryEscape,
	"path":           url.PathEscape,
	"every byte":     everyByte("%%%02x"),
	"twice":          func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	"JSON":           jsonString,
	"JSON in JSON":   func(s string) string { return jsonString(jsonString(s)) },
	"ASCII JSON":     func(s string) string { quoted := strconv.QuoteToASCII(s); return quoted[1 : len(quoted)-1] },
	"Python's bytes": everyByte(`\x%02x`),
	"HTML":           html.EscapeString,
	"HTML in JSON":   func(s string) string { return jsonString(html.EscapeString(s)) },
	"base64":         inBase64(base64.StdEncoding, ""),
	"base64 in URL":  func(s string) string { return url.QueryEscape(inBase64(base64.RawStdEncoding, "")(s)) },
	"URL base64":     inBase64(base64.RawURLEncoding, ""),
	"Basic, short":   inBase64(base64.StdEncoding, ":"),
	"Basic, long":    inBase64(base64.StdEncoding, "user:"),
	"hex":            func(s string) string { return hex.EncodeToString([]byte(s)) },
	"wrapped":        wrapped,
	"head":           func(s string) string { return string([]rune(s)[:12]) },
	"tail":           func(s string) string { runes := []rune(s); return string(runes[len(runes)-12:]) },
}

func TestASecretIsHiddenInEverySpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[A-Z]{3}([A-Za-z0-9Ж][+=@#?&%:;<>/"'\\_-]?){12,30}[a-z]{3}`).Draw(t, "secret")
		mask := Mask{}.With(secret)
		for name, spell := range spellings {
			shown := mask.Text("refused (" + spell(secret) + ")")
			// A spelling may leave a character or two at its edge, such as a plus.
			rest := strings.Replace(strings.TrimSuffix(strings.TrimPrefix(shown, "refused ("), ")"), Hidden, "", 1)
			if len(rest) > 4 {
				t.Fatalf("%s: shows %q", name, shown)
			}
		}
	})
}

func TestASecretThatIsCutShort(t *testing.T) {
	mask := Mask{}.With(token).With("postgres-password")
	expectText(t, mask, "bad key "+token[:8], "bad key ***")
	expectText(t, mask, "bad key "+token[:6]+"...", "bad key ***...")
	expectText(t, mask, "postgres refused the password", "postgres refused the password")
}

func TestOrdinaryValuesStayInFreeText(t *testing.T) {
	e := command("--db", "analytics")
	e.Secrets, e.Inherited = []string{"analytics"}, []string{"DB_NAME=analytics"}
	e.Env = map[string]string{
		"JAVA_HOME": "/usr/lib/jvm/java-17-openjdk-amd64", "PGHOST": "db1.corp.example", "DATA": `C:\Program Files\Tool2024`,
		"TENANT": "warehouse1", "MYSQL_HOST": "dbhost01", "MODE": "production",
		"REGION": "us-east-1", "MODEL": "gpt-4o-mini", "URL": "https://wiki.example/api/v2",
		"GOOGLE_APPLICATION_CREDENTIALS": "/home/me/key.json", "TZ": "Europe/Berlin", "PYTHON": "python3.11",
	}
	e.Name = "warehouse1-db"
	mask, shown := For(e)
	for name, value := range e.Env {
		expectText(t, mask, "cannot use "+value, "cannot use "+value)
		if shown.Env[name] != Hidden {
			t.Errorf("the launch shows %s", name)
		}
	}
	expectText(t, mask, "no database analytics", "no database analytics")
	if shown.Args[1] != Hidden {
		t.Errorf("the launch shows %q", shown.Args)
	}
}

func TestADescriptionKeepsItsProseAndLosesItsTokens(t *testing.T) {
	for text, want := range map[string]string{
		"Use ghp_abcdefghijklmnop1234 here":           "Use *** here",
		"Send Authorization: Bearer " + token:         "Send Authorization: Bearer ***",
		"Needs bearer authentication, or a task-list": "Needs bearer authentication, or a task-list",
	} {
		if got := (Mask{}).Known(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAGeneratedValueAfterASecretsNameIsHidden(t *testing.T) {
	expectText(t, Mask{}, "loaded API_KEY="+token+", token: expired", "loaded API_KEY=***, token: expired")
}

func FuzzMask(f *testing.F) {
	f.Add("pa55&word", `%70a55&amp;word \ud83d\ude00 \x &#; %`)
	f.Fuzz(func(t *testing.T, secret, text string) {
		secret = "Q" + secret + "Z1q"
		if shown := (Mask{}).With(secret).Text(text + secret + text); strings.Contains(shown, secret) {
			t.Fatalf("shows %q", shown)
		}
	})
}

func BenchmarkDescription(b *testing.B) {
	mask, description := Mask{}.With(token), strings.Repeat("Reads a file, and gives its text. ", 10)
	for b.Loop() {
		mask.Known(description)
	}
}

func BenchmarkFor(b *testing.B) {
	launch := command("-y", "@modelcontextprotocol/server-postgres@1.2.3", "--port", "5432", "postgres://me:hunter2@db/shop")
	launch.Env = map[string]string{"API_TOKEN": token, "LOG_LEVEL": "verbose", "TEAM": "platform", "DATA": "/var/lib/data"}
	for b.Loop() {
		For(launch)
	}
}

func BenchmarkStderr(b *testing.B) {
	mask, stderr := Mask{}.With(token), strings.Repeat("Error: token expired\n    at load (/srv/node_modules/auth/index.js:12:7)\n", 20)
	for b.Loop() {
		mask.Text(stderr)
	}
}

func FuzzLaunch(f *testing.F) {
	f.Add("Server=db;Password='a''b';x=me/p@h:1521 -pX", `a://u:p q@h/;k=1?token=\\"%41 PWD={}}`)
	f.Fuzz(func(t *testing.T, arg, text string) {
		mask, _ := For(Launch{Command: "run", Args: []string{arg, text}, URL: arg, Env: map[string]string{"A": arg, "TOKEN": token}})
		if shown := mask.WithOutput(text).Address(text + token + arg); strings.Contains(shown, token) {
			t.Fatalf("shows %q", shown)
		}
		if mask.Shapes(text); !mask.Matcher(text)(text) {
			t.Fatal("a text does not match itself")
		}
	})
}
