package mcptest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// Variables that turn the test binary into a stdio server.
const (
	BehaviourVariable = "MCPTEST_BEHAVIOUR"
	WitnessVariable   = "MCPTEST_WITNESS" // the address of a Witness to stay connected to
	PortVariable      = "MCPTEST_PORT"    // the address that "holds-port" listens on
	SaveVariable      = "MCPTEST_SAVE"    // a file that it takes a while to write once its input has closed
)

// Command is the running test binary, whose TestMain must call ServeIfChild.
func Command() string {
	path, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return path
}

// ServeIfChild acts as a stdio server and exits, if this process was started as one.
func ServeIfChild() {
	behaviour := os.Getenv(BehaviourVariable)
	if behaviour == "" {
		return
	}
	var lifeline net.Conn
	if address := os.Getenv(WitnessVariable); address != "" {
		lifeline, _ = net.Dial("tcp", address)
	}
	begin(behaviour)
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var request Request
		_ = json.Unmarshal(lines.Bytes(), &request)
		if reply := answer(behaviour, request, lines); reply != "" {
			fmt.Println(reply)
		}
	}
	if path := os.Getenv(SaveVariable); path != "" {
		_ = os.WriteFile(path, nil, 0o600)
		time.Sleep(800 * time.Millisecond)
		fmt.Fprint(os.Stderr, strings.Repeat("saving\n", 20_000)) // more than a pipe holds
		_ = os.WriteFile(path, []byte("saved"), 0o600)
	}
	if strings.HasPrefix(behaviour, "stubborn") {
		time.Sleep(time.Minute)
	}
	if lifeline != nil {
		_ = lifeline.Close()
	}
	os.Exit(0)
}

func begin(behaviour string) {
	fail := func(code int, stderr string) {
		fmt.Fprintln(os.Stderr, stderr)
		os.Exit(code)
	}
	switch behaviour {
	case "exit":
		fail(3, "loading\nError: DATABASE_URL is not set\n    at main (server.js:1:1)\n\nNode.js v22.0.0")
	case "leak":
		fail(1, "Error: bad token "+os.Getenv("API_TOKEN")+" in mode "+os.Getenv("MODE")+" with "+strings.Join(os.Args[1:], " "))
	case "port-taken":
		fail(1, "Error: listen EADDRINUSE: address already in use :::9009")
	case "holds-port":
		listener, err := net.Listen("tcp", os.Getenv(PortVariable))
		if err != nil {
			fail(1, err.Error())
		}
		go func() { _, _ = listener.Accept() }()
		time.Sleep(200 * time.Millisecond) // long enough for a second copy to collide
	case "noisy":
		fmt.Print("Server v1 starting\r\n{\"level\":\"info\",\"id\":1,\"msg\":\"up\"}\r\n\r\n[1,2]\n")
		fmt.Fprint(os.Stderr, strings.Repeat("a line of log\n", 200_000))
	case "stubborn", "stubborn-mute", "stubborn-child":
		signal.Ignore(syscall.SIGTERM, syscall.SIGHUP, os.Interrupt)
		if behaviour == "stubborn-child" {
			fmt.Println("ready")
			return
		}
		child := exec.Command(Command())
		child.Env = append(os.Environ(), BehaviourVariable+"=stubborn-child")
		child.Stderr = os.Stderr // holds a pipe open, as a launcher's child does
		if ready, err := child.StdoutPipe(); err == nil && child.Start() == nil {
			_, _ = bufio.NewReader(ready).ReadString('\n')
		}
	case "busy":
		for i, sum := 0, 0; i < 1_500_000_000 && sum >= 0; i++ { // the work of loading a real server
			sum ^= i
		}
	}
}

func answer(behaviour string, request Request, lines *bufio.Scanner) string {
	healthy := request.Healthy(Tools(3))
	listing := request.Method == "tools/list"
	switch {
	case behaviour == "refuses-notices" && request.ID == nil:
		return Request{ID: json.RawMessage("null")}.Refuse(-32601, "Method not found")
	case healthy == "" || strings.HasSuffix(behaviour, "mute"):
		return ""
	case behaviour == "noisy":
		request.ID = json.RawMessage(Quote(string(request.ID)))
		return request.Healthy(Tools(3)) + "  \r\n\r"
	case behaviour == "bom" && !listing:
		return "\uFEFF" + healthy
	case behaviour == "framed":
		fmt.Printf("Content-Length: %d\r\n\r\n%s", len(healthy), healthy)
		return ""
	case behaviour == "asks":
		return askFirst(request, lines, healthy)
	case behaviour == "fragile" && request.Method == "server/discover", behaviour == "exit-at-list" && listing:
		os.Exit(7)
	case behaviour == "hang-at-list" && listing:
		return ""
	case behaviour == "report" && listing:
		dir, _ := os.Getwd()
		return request.Healthy("[" + Tool("args", strings.Join(os.Args[1:], "\n")) + "," + Tool("cwd", dir) + "," +
			Tool("env", strings.Join(os.Environ(), "\n")) + "]")
	case strings.HasPrefix(behaviour, "megabytes-") && listing:
		var size int
		_, _ = fmt.Sscanf(behaviour, "megabytes-%d", &size)
		return request.Healthy("[" + Tool("big", strings.Repeat("x", size<<20)) + "]")
	}
	return healthy
}

// askFirst sends requests under the client's own id, and replies only if they are answered rightly.
func askFirst(request Request, lines *bufio.Scanner, healthy string) string {
	fmt.Println(`{"jsonrpc":"2.0","method":"notifications/message","params":{}}`)
	for method, want := range map[string]string{"ping": `"result":{}`, "roots/list": `"code":-32601`} {
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"method":%q}`+"\n", request.ID, method)
		if !lines.Scan() || !strings.Contains(lines.Text(), want) {
			return request.Refuse(-1, "wrong answer to "+method)
		}
	}
	return healthy
}
