package secret

import (
	"strings"
	"testing"
)

func TestPasswordsWithoutAName(t *testing.T) {
	for _, c := range []struct{ args, shown, echoed string }{ // | parts the arguments
		{"db|-pTr0ub4dor3x", "db|-p***", "Tr0ub4dor3x"},
		{"db|-uroot|-pswordfish", "db|-uroot|-p***", "swordfish"},
		{"db|-p|Xy7kPq2m9Lw", "db|-p|***", "Xy7kPq2m9Lw"},
		{"db|-p|swordfish", "db|-p|***", "swordfish"},
		{"db|-p=swordfish", "db|-p=***", "swordfish"},
		{"db|-pmypassword1", "db|-p***", "mypassword1"},
		{"-aXy7kPq2m9Lw", "-a***", "Xy7kPq2m9Lw"},
		{"--login=Xy7kPq2m9Lw", "--login=***", "Xy7kPq2m9Lw"},
		{"db|Zq8!rT5#uY2w", "db|***", "Zq8!rT5#uY2w"},
		{"db|Zq8!r,T5=u", "db|***", "Zq8!r,T5=u"},
		{"db|Orac1eTiger9", "db|***", "Orac1eTiger9"},
		{"db|P@ssw0rd!", "db|***", "P@ssw0rd!"},
		{"db|Zq8#rT5.uY2w", "db|***", "Zq8#rT5.uY2w"},
		{"db|Kx9mPqwLzt", "db|***", "Kx9mPqwLzt"},
		{"db|-p12345678", "db|-p***", "12345678"},
		{"db|-u|root|-p|open-sesame", "db|-u|root|-p|***", "open-sesame"},
		{"me:hunter22@db:5432/shop", "me:***@db:5432/shop", "hunter22"},
		{"me:left right@tcp(db)/shop", "me:***@tcp(db)/shop", "left right"},
		{"mysql://me:12 right@db/shop", "mysql://me:***@db/shop", "12 right"},
		{"mysql://db/shop?password=left right&ssl=1", "mysql://db/shop?password=***&ssl=***", "left right"},
		{"Data Source=db;User ID=me;Password=a@b/c#d", "Data Source=db;User ID=me;Password=***", "a@b/c#d"},
		{"Server=db;Password=left: (right;User=me", "Server=db;Password=***;User=me", "left: (right"},
		{"db|Summer2024", "db|***", "Summer2024"},
		{"-c|mysql -uroot -pTr0ub4dor3x shop", "-c|mysql -uroot -p*** shop", "Tr0ub4dor3x"},
		{"scott/Orac1eTiger9@db:1521/orcl", "scott/***@db:1521/orcl", "Orac1eTiger9"},
		{"--connect=scott/tiger@//10.0.0.7/orcl", "--connect=scott/***@//10.0.0.7/orcl", "tiger"},
		{"scott/tiger@10.0.0.7:1521/orcl", "scott/***@10.0.0.7:1521/orcl", "tiger"},
		{"scott/ti@g/er@db:1521/orcl", "scott/***@db:1521/orcl", "ti@g/er"},
		{"scott/tiger@orcl", "scott/***@orcl", "tiger"},
		{"Server=db;Password=left&right;User=me", "Server=db;Password=***;User=me", "left&right"},
		{"Server=db;Password=left right;User Id=me", "Server=db;Password=***;User Id=me", "left right"},
		{"Server=db; Password=left, right", "Server=db; Password=***", "left, right"},
		{"Driver={ODBC 18};PWD={left;right=}}x};UID=me", "Driver={ODBC 18};PWD={***};UID=me", "left;right=}}x"},
		{"Server=db;Password='left;''right';User=me", "Server=db;Password='***';User=me", "left;''right"},
		{"host=db password=left&right dbname=shop", "host=db password=*** dbname=shop", "left&right"},
		{"jdbc:sqlserver://db;password=left right;user=me", "jdbc:sqlserver://db;password=***;user=me", "left right"},
		{"jdbc:mysql://db/shop?password=left&right&ssl=1", "jdbc:mysql://db/shop?password=***&ssl=***", "left&right"},
		{"postgres://me:left@mid/dle#right@db/shop", "postgres://me:***@db/shop", "left@mid/dle#right"},
		{"postgres://me:left right@db/shop", "postgres://me:***@db/shop", "left right"},
		{"https://me:left@mid/dle#right@example.com/mcp", "https://me:***@example.com/mcp", "left@mid/dle#right"},
		{"-c|bridge --header 'Authorization: Bearer k9z'", "-c|bridge --header 'Authorization: ***'", "k9z"},
		{"-e|DB_PAROL=swordfish", "-e|DB_PAROL=***", "swordfish"},
	} {
		t.Run(c.args, func(t *testing.T) {
			mask, shown := For(command(strings.Split(c.args, "|")...))
			if got := strings.Join(shown.Args, "|"); got != c.shown {
				t.Errorf("shown as %q, want %q", got, c.shown)
			}
			expectEchoHidden(t, mask, c.echoed)
		})
	}
}

func TestNamesPortsAndPackagesStayInALaunch(t *testing.T) {
	for _, line := range []string{
		"db -u root -p 5432", "db -p8080", "db -p 5432 Auth0Server Projects2",
		"docker run -p 127.0.0.1:8080:80/tcp -p8443:443 -e GITHUB_PAT image", "npx -y -p typescript tsc",
		"db -p @scope/tools@2", "uvx -p python3.12 neo4j-mcp k8s-mcp-server @upstash/context7-mcp@^1.2 pkg[cli]>=1.0", "db -port 80 -profile dev",
		"docker compose -p backend run db", "uvx --from owner/repo@main x", "docker run mcp/fetch@sha256", "npx owner/repo@v1.2.3 owner/repo#v2",
		"db -p ./data --db Sales2024 --token-env GITHUB_PAT", "java -Xmx2048m -Dfile.encoding=UTF-8 -jar MyApp2.Server.jar **/*.ts",
		"sk-learn-mcp-server hf_hub_download_tool s3://bucket/a1b2c3 node_modules/.pnpm/tool@1.2.3/cli.js x86_64-linux ec2-3-4-5-6.example.com",
		"db http://auth:8080/mcp http://localhost:8080 ann@example.com -ExecutionPolicy Bypass -NoProfile 2024-01-01T10:00:00Z",
	} {
		words := strings.Fields(line)
		headers := map[string]string{"Authorization": "Bearer ${GITHUB_PAT}"}
		_, apart := For(Launch{Command: words[0], Args: words[1:], Headers: headers})
		_, inShell := For(Launch{Command: "sh", Args: []string{"-c", line}, Headers: headers})
		for _, got := range []string{apart.Command + " " + strings.Join(apart.Args, " "), inShell.Args[1]} {
			if got != line {
				t.Errorf("%q is shown as %q", line, got)
			}
		}
	}
}

func TestAVariablesNameIsNoSecret(t *testing.T) {
	for _, value := range []string{
		"Bearer ${GITHUB_PAT}", "${GITHUB_PAT}", "${env:GITHUB_PAT}", "$GITHUB_PAT", "%GITHUB_PAT%", "{env:GITHUB_PAT}", "v1-${GITHUB_PAT}",
		"<YOUR_GITHUB_PAT>", "github_pat_" + token,
	} {
		mask, _ := For(withEnv("GITHUB_PAT", value))
		expectText(t, mask, "GITHUB_PAT is not set", "GITHUB_PAT is not set")
	}
	for _, value := range []string{"$UPERMAN123", "${ghp_" + token + "}", "${X:-opensesame}", "open${X}sesame"} {
		mask, _ := For(withEnv("TOKEN", value))
		expectEchoHidden(t, mask, value)
	}
}

func TestAPlainWordInAVariable(t *testing.T) {
	e := command("mcp-server-sqlite")
	e.Env = map[string]string{
		"DB_PAROL": "swordfish", "KENNWORT": "correct horse", "ПАРОЛЬ": "рыбамеч", "ENGINE": "sqlite", "PGUSER": "reporter",
		"RUN_MODE": "careful", "LOG_LEVEL": "chatty", "STAGE": "production", "WAIT": "300000", "PEER": "db.corp.example", "OUT": "data/out.db",
		"MAX_TOKENS": "500", "PGDATABASE": "orders",
	}
	e.Headers = map[string]string{"Authorization": "Bearer abc"}
	mask, _ := For(e)
	expectEchoHidden(t, mask, "swordfish", "correct horse", "correct%20horse", "рыбамеч", "c3dvcmRmaXNo", "abc")
	const spared = "swordfishes abcd sqlite reporter orders careful chatty production 300000 db.corp.example data/out.db 500"
	expectText(t, mask, spared, spared)
}

const keyBody = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIBAQC7/x+9\nq1w2=="

func TestASecretThatTheServerLoadedItself(t *testing.T) {
	for _, marked := range []string{ // the secret is between « and »
		"DB_PASSWORD=«Summer2024»", "DB_PASSWORD=«swordfish» loaded", "{ password: '«Winter2025»', port: 5432 }", "password: «swordfish»",
		`{"dbPassword":"«open sesame»","n":1}`, `{\"secret\": \"«swordfish»\"}`, `"password":"«cut sho»"`, "client_secret=«mysecret1»&scope=a",
		"Server=db;Password=«left &right»;User Id=me", "Server=db;Pwd={«a;b»};", "jdbc:postgresql://db/shop?user=me&password=«a&b»&ssl=true",
		"jdbc:oracle:thin:me/«tiger»@db:1521:shop", "cannot reach scott/«tiger»@db:1521/orcl", "mysql://me:«a@b/c#d»@db/shop refused",
		"invalid API key «9f8e7d6c5b4a39281706f5e4d3c2b1a0»", "invalid API key «9f8e7d6c5b4a».", "Incorrect API key provided: «Xy7kPq2m9Lw»",
		"the password is «Summer2024»", "password '«swordfish»' was refused", "API_TOKEN=«swordfish»", "Authorization: Bearer «k9z»",
		"Server=db;Password=«my invalid key»;", "password: '«my private word»'", "DB_PASSWORD=«production»", "Password=«a b»;Server=db",
		"<password>«swordfish»</password>", "url=db%3Fpassword%3D«swordfish»", "https://«" + token + "»@example.com",
		"«GHP_ABCDEFGHIJKLMNOP1234»", "«akiaiosfodnn7example»", "«hf_" + token + "»", "«sbp_" + token + "»", `line\n«ghp_` + token + "»",
		"-----BEGIN RSA PRIVATE KEY-----\n«" + keyBody + "»\n-----END RSA PRIVATE KEY-----",
		"-----BEGIN PRIVATE KEY-----\n«" + keyBody + "»", "«" + keyBody + "»\n-----END PRIVATE KEY-----",
	} {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		expectText(t, Mask{}, before+secret+after, before+Hidden+after)
		if got := (Mask{}).Known(before + secret + after); got != before+Hidden+after {
			t.Errorf("a description shows %q", got)
		}
	}
}

func TestOneSecretDoesNotCoverTheNameOfTheNext(t *testing.T) {
	expectText(t, Mask{}, "DB_PASSWORD=Summer2024 password: 'Winter2025' a=b;Pwd=c&d;e=f /?password=g&h is invalid",
		"DB_PASSWORD=*** password: '***' a=b;Pwd=***;e=f /?password=*** is invalid")
	expectText(t, Mask{}, "a=b;Pwd=some password: 'Winter2025'", "a=b;Pwd=***: '***'")
}

func TestATextOfNothingButNamesIsHiddenRatherThanJudged(t *testing.T) {
	if got := (Mask{}).Text(strings.Repeat("key=", 16_000) + " password=swordfish"); len(got) > 500 || strings.Contains(got, "swordfish") {
		t.Errorf("%d bytes are left", len(got))
	}
}

func TestWhatIsSaidAboutASecretStays(t *testing.T) {
	for _, text := range []string{
		"token: expired", "token: expired!", "password: required", "password: authentication failed", `{"password":"is required"}`,
		"Access denied (using password: YES)", `password authentication failed for user "ann"`, "Unexpected token: 'export'", "key=value",
		"api_key: GITHUB_TOKEN", "token=${MY_VALUE}", "Authorization: Bearer <token>", "PWD=/home/ann", "max_tokens=4096", "AUTH_MODE=oauth2",
		"set HF_HUB_DISABLE_TELEMETRY or npm_config_registry", "token expired 2024-01-01T10:00:00Z", "unknown key 'timeout'", "key ed25519",
		"password: The password of the account", "at node_modules/auth/index.js:12:7", "password: string", "at auth.js:120:15",
		"GET http://localhost:8080, ask ann@example.com", "use owner/repo@main or actions/checkout@v4", "secret 'my-app-config' not found",
	} {
		expectText(t, Mask{}, text, text)
	}
}

func TestAKnownSecretInAnotherCase(t *testing.T) {
	mask := Mask{}.With(token).With("postgres").With("Пароль2024")
	expectEchoHidden(t, mask, strings.ToUpper(token), strings.ToLower(token), "ПАРОЛЬ2024")
	expectText(t, mask, "POSTGRES_HOST", "POSTGRES_HOST")
}

func TestOneLineOfWhatAServerPrinted(t *testing.T) {
	mask := Mask{}.WithOutput("DB_PASSWORD=MyPassword2024\n-----BEGIN PRIVATE KEY-----\n" + keyBody + "\n-----END PRIVATE KEY-----")
	expectEchoHidden(t, mask, append(strings.Fields(keyBody), "MyPassword2024")...)
}

func TestMatcherAllowsOnlySecretsToBeHidden(t *testing.T) {
	matches := Mask{}.With("test").Matcher("Runs a test with password=Summer2024, *quickly*")
	for shown, want := range map[string]bool{
		"Runs a test with password=Summer2024, *quickly*": true, "Runs a *** with password=***, *quickly*": true,
		"Runs a test with password=Summer***, *quickly*": true, "Runs a test with password=Winter2025, *quickly*": false,
		"Runs a *** password=***, *quickly*": false, "Runs a test with password=***": false,
	} {
		if matches(shown) != want {
			t.Errorf("%q: want %v", shown, want)
		}
	}
}
