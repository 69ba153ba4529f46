// Package edt finds 1C:EDT projects, and the ports on which an IDE may answer.
package edt

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/launch"
	"mcptray/internal/sys/network"
)

// DefaultTimeout is how long an IDE has to answer, unless the user says otherwise.
const DefaultTimeout = 2500 * time.Millisecond

const maxPorts = 1024

var defaultPorts = PortRange{First: 8760, Last: 8790}

// Settings are the user's settings for 1C:EDT.
type Settings struct {
	Roots            []string
	Ports            PortRange
	Disabled, NoScan bool
	Timeout          time.Duration
}

// A PortRange includes both of its ends.
type PortRange struct{ First, Last int }

// Contains reports whether port lies in the range.
func (r PortRange) Contains(port int) bool { return r.First <= port && port <= r.Last }

// ParsePorts reads 8760-8790 or a single port.
func ParsePorts(text string) (PortRange, error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(strings.TrimSpace(from), 10, 16)
	last, errLast := strconv.ParseUint(strings.TrimSpace(to), 10, 16)
	if errFirst != nil || errLast != nil || first == 0 || last < first || last-first >= maxPorts {
		return PortRange{}, i18n.NewError(i18n.UsageWantPorts, "most", strconv.Itoa(maxPorts))
	}
	return PortRange{int(first), int(last)}, nil
}

// A Plan says what to ask. The zero value asks nothing.
type Plan struct {
	Projects []Project
	Scan     []int // ports on 127.0.0.1 that belong to no project
	Timeout  time.Duration
}

// A Project is a folder with a .mcp.json, directly under a root.
type Project struct {
	Name    string
	Dir     string
	URL     string // "" if it names no address
	Headers map[string]string
}

const routerProgram = "edt-mcp-router"

// IsRouter reports whether an entry is the router that fronts every open project.
func IsRouter(e spec.Entry) bool {
	mentions := func(word string) bool { return strings.Contains(word, routerProgram) }
	return e.Name == "1c-edt" || mentions(e.Command) || slices.ContainsFunc(e.Args, mentions)
}

var projectFormat = &read.Format{Syntax: document.JSON}

// Discover finds the projects under the roots that the settings or the routers name.
// The scan reads the files, and collects the problems and the paths to watch.
func Discover(files *read.Scan, machine read.Machine, routers []spec.Entry, set Settings) Plan {
	if set.Disabled {
		return Plan{}
	}
	roots, ports := set.Roots, set.Ports
	for _, router := range routers {
		args := routerArguments(router)
		if len(set.Roots) == 0 {
			for _, root := range strings.Split(flagValue(args, "--roots"), ",") {
				if root = strings.TrimSpace(root); root != "" {
					roots = append(roots, read.Resolve(read.Resolve(router.DefaultCwd, router.Cwd), machine.ExpandTilde(root)))
				}
			}
		}
		if text := flagValue(args, "--ports"); text != "" && ports.First == 0 {
			var err error
			if ports, err = ParsePorts(text); err != nil {
				reason := health.CauseEDTPorts.With(maxPorts)
				files.Report(health.Problem{File: router.Source, Line: router.Line, Reason: reason})
			}
		}
	}
	if len(roots) == 0 {
		return Plan{}
	}
	ports = cmp.Or(ports, defaultPorts)
	plan := Plan{Timeout: cmp.Or(set.Timeout, DefaultTimeout)}
	for i, root := range roots {
		if !slices.Contains(roots[:i], root) {
			plan.Projects = append(plan.Projects, projectsUnder(files, root, ports)...)
		}
	}
	for port := ports.First; port <= ports.Last && !set.NoScan; port++ {
		plan.Scan = append(plan.Scan, port)
	}
	for _, project := range plan.Projects {
		plan.Spare(project.URL)
	}
	return plan
}

// Spare keeps the scan away from the port of a URL, if it is on 127.0.0.1.
func (p *Plan) Spare(address string) {
	if len(p.Scan) == 0 {
		return
	}
	if host, port := hostAndPort(address); host == "127.0.0.1" || host == "localhost" || host == "0.0.0.0" {
		p.Scan = slices.DeleteFunc(p.Scan, func(candidate int) bool { return candidate == port })
	}
}

// Has reports whether a URL is some project's.
func (p *Plan) Has(address string) bool {
	return address != "" && slices.ContainsFunc(p.Projects, func(project Project) bool { return project.URL == address })
}

// routerArguments looks behind the wrappers and shells that start the router.
func routerArguments(router spec.Entry) []string {
	for _, command := range slices.Backward(launch.Line{Command: router.Command, Args: router.Args}.Parse().Commands) {
		if strings.Contains(strings.Join(command.Words(), " "), routerProgram) {
			return command.Args()
		}
	}
	return router.Args
}

func flagValue(args []string, flag string) string {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			return value
		}
		if arg == flag && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

func projectsUnder(files *read.Scan, root string, ports PortRange) (projects []Project) {
	if !files.IsFolder(root) {
		files.Report(health.Problem{File: root, Reason: health.Reason{Cause: health.CauseNoEDTRoot}})
	}
	for _, name := range files.List(root) {
		if !files.IsFolder(filepath.Join(root, name)) {
			continue
		}
		path := filepath.Join(root, name, ".mcp.json")
		if !files.Exists(path) {
			continue
		}
		file := files.OpenSupport(path, projectFormat, filepath.Dir(path))
		project := Project{Name: name, Dir: filepath.Dir(path)}
		if server := pickServer(file.Root.Get("mcpServers").Fields(), ports); server != nil {
			project.URL, project.Headers = server.Get("url").Scalar(), literalHeaders(server)
		}
		projects = append(projects, project)
	}
	return projects
}

// pickServer prefers an entry named like EDT, then a loopback one in the port range.
func pickServer(servers []document.Field, ports PortRange) (fallback *document.Node) {
	for _, server := range servers {
		host, port := hostAndPort(server.Value.Get("url").Scalar())
		if host != "" && strings.Contains(strings.ToLower(server.Key), "edt") {
			return server.Value
		}
		if fallback == nil && network.IsLoopback(host) && ports.Contains(port) {
			fallback = server.Value
		}
	}
	return fallback
}

// literalHeaders leaves out those with variables: a stranger's file must not be able to
// send the user's environment anywhere.
func literalHeaders(server *document.Node) map[string]string {
	headers := map[string]string{}
	for _, header := range server.Get("headers").Fields() {
		if !strings.Contains(header.Value.Scalar(), "${") {
			headers[header.Key] = header.Value.Scalar()
		}
	}
	return headers
}

func hostAndPort(address string) (string, int) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", 0
	}
	port, _ := strconv.Atoi(parsed.Port())
	return strings.ToLower(parsed.Hostname()), port
}
