package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/hooktest"
	"mcptray/internal/testkit/mcptest"
)

func TestNoPlantedSecretReachesAnyOutputOrFile(t *testing.T) {
	const loaded = "DB_PASSWORD=Summer2024 password: 'Winter2025' Server=db;Password=ado net&Tail1;User=me " +
		"jdbc:mysql://db/shop?password=jdbc&Tail2 invalid API key 9f8e7d6c5b4a3928 GHP_ABCDEFGHIJKLMNOP1234"
	const pem = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----"
	secrets := strings.Fields(`Tr0ub4dor3x Xy7kPq2m9Lw Zq8!rT5 Orac1eTiger9 Tail1 Tail2 Tail3 Tail4 Tail5 Tail6 j~z swordfish
		Summer2024 Winter2025 9f8e7d6c5b4a GHP_ABCDEF MIIEvQIBADAN`)

	user, hook, address := newUser(t), hooktest.New(t), mcptest.FreeAddress(t)
	user.WriteSettings("language: en\nloginShell: false\nlisten: " + address + "\nalerts:\n  - webhook: " + hook.URL + "\n")
	user.Env = append(user.Env, "MODE=swordfish "+loaded+"\n"+pem) // which the command prints, along with its arguments
	command := stdio("leak", nil)
	command.Env["DB_PAROL"] = "swordfish"
	command.Args = []string{
		"-pTr0ub4dor3x", "-p", "Xy7kPq2m9Lw", "Zq8!rT5#uY2w", "scott/Orac1eTiger9@db:1521/orcl", "Server=db;Password=a&Tail3;User=me",
		"Server=db;Password=some Tail4", "Driver=x;PWD={a;Tail5}", "postgres://me:a@b/c#Tail6@db/shop",
	}
	sound, failing := mcptest.NewServer(t, nil), mcptest.NewServer(t, nil)
	sound.SetTools(toolList(mcptest.Tool("read", "Reads as j~z. "+loaded+" "+pem)))
	bearer := map[string]string{"Authorization": "Bearer j~z"}
	servers := apptest.Servers{"sound": {Type: "http", URL: sound.URL, Headers: bearer}}
	user.WriteServers("mcp.json", servers)
	servers["command"], servers["failing"] = command, apptest.Entry{Type: "http", URL: failing.URL, Headers: bearer}
	user.WriteServers(".claude.json", servers)

	watch := user.Start("watch")
	page := strings.TrimPrefix(watch.Await(`http://`+address+`/\S+`), "http://"+address)
	watch.Await("2 of 3 answering")
	failing.SetHook(mcptest.On("initialize", func(e mcptest.Exchange) {
		e.Send(http.StatusInternalServerError, "text/plain", "bad j~z "+loaded)
	}))
	get := func(path string) string {
		reply, err := http.Get("http://" + address + path)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = reply.Body.Close() }()
		body, _ := io.ReadAll(reply.Body)
		return string(body)
	}
	mcptest.Eventually(t, "the alert", func() bool {
		get("/plugin/mcp-status?refresh=1")
		return strings.Contains(strings.Join(hook.Bodies(), ""), `"name":"failing"`)
	})
	equal(t, checkLock(user, "--update-lock").Code, 0)
	shown := map[string]string{
		"list": user.Run("list").Stdout, "list --json": user.Run("list", "--json").Stdout, "check": user.Run("check").Stdout,
		"check --json": user.Check().Stdout, "route": get("/plugin/mcp-status"), "page": get(page),
		"why": user.Run("why").Stdout, "why --json": user.Run("why", "--json").Stdout, "status": user.Run("status", "--format", "json").Stdout,
	}
	for path, content := range filesUnder(t, user.Home) {
		if strings.HasSuffix(path, "status.json") { // it is emptied at the end
			shown["status.json"] = content
		}
	}
	watch.Stop()
	shown["watch"] = watch.Output()
	files := filesUnder(t, user.Home)
	shown["lock"] = files[lockName]
	for path, content := range files {
		for _, name := range []string{"mcptray.log", "history", "results.json", "tools.json"} {
			if strings.Contains(path, name) {
				shown[name] += content
			}
		}
	}
	files["alerts"] = strings.Join(hook.Bodies(), "") // which quote no server at all
	delete(files, "mcp.json")
	delete(files, ".claude.json")
	for place, text := range shown {
		if !strings.Contains(text, "***") {
			t.Errorf("%s has none of the planted text:\n%.2000s", place, text)
		}
		files[place] = text
	}
	for place, text := range files {
		for _, secret := range secrets {
			if strings.Contains(text, secret) {
				t.Errorf("%s shows %s", place, secret)
			}
		}
	}
}

func TestAnUnsetVariableIsNamed(t *testing.T) {
	user := newUser(t)
	refusing := mcptest.NewServer(t, mcptest.On("initialize", func(e mcptest.Exchange) { e.Send(http.StatusUnauthorized, "text/plain", "") }))
	user.WriteServers(".claude.json", apptest.Servers{
		"remote": {Type: "http", URL: refusing.URL, Headers: map[string]string{"Authorization": "Bearer ${GITHUB_PAT}"}},
		"local":  {Command: "docker", Args: []string{"run", "-e", "GITHUB_PAT", "image"}, Env: map[string]string{"GITHUB_PAT": "${GITHUB_PAT}"}},
	})
	contains(t, user.Run("check", "remote").Stdout, "the variable GITHUB_PAT is not set")
	contains(t, user.Run("list").Stdout, "docker run -e GITHUB_PAT image")
}
