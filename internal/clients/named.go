package clients

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/dsh"
	"mcptray/internal/clients/read"
	"mcptray/internal/health"
)

// namedFormat also keeps the keys that any client needs; see init.
var namedFormat = read.Format{
	Syntax: document.Any, Keep: read.ServerKeys(nil), NeedsContent: true,
	Validate: func(root *document.Node) *document.Error {
		if root.Is(document.List) {
			return nil
		}
		return read.WantSettings(root)
	},
}

// readNamed reads the files that the user named, each once.
func (l *Loader) readNamed(s *read.Scan, paths []string) {
	for _, path := range absolute(s, paths) {
		s.Searched("", path)
		if s.HasUserEntries(path) {
			continue
		}
		file := s.Open(path, &namedFormat)
		switch {
		case !file.Exists:
			s.Report(health.Problem{File: path, Unreadable: true, Reason: health.Reason{Cause: health.CauseFileMissing}})
		case dsh.NamesPatch(path) || file.Root.Is(document.List):
			l.dshReader(s).ReadFile(path)
		default:
			c, from, folder := recognise(s, file)
			s.ReadNamedFile(c, from, folder)
		}
	}
}

// recognise picks a file's client by its path if the content agrees, else by its content.
// The folder is the project that the file lies in, if its path tells.
func recognise(s *read.Scan, file read.File) (_ *read.Client, _ read.Source, folder string) {
	from := read.Source{Path: file.Path, Format: &namedFormat}
	owner, folder := ownerByPath(s, file.Path)
	if owner != nil && file.Root.Has(owner.ServersKey()) {
		return owner, from, folder
	}
	owner, from.ServersAt = ownerByContent(file)
	if from.ServersAt == nil && file.Root != nil {
		// Copilot's project files may hold the bare map of servers.
		if read.HoldsServers(s.Open(file.Path, read.WholeJSON).Root) {
			from.Format, from.ServersAt = read.WholeJSON, read.WrappedOrBare
		} else if file.Err == nil {
			s.Report(health.Problem{File: file.Path, Reason: health.Reason{Cause: health.CauseNoServerList}})
		}
	}
	return owner, from, folder
}

// OwnerOf names the client whose config a path is, by the path alone; "" if that does not tell.
func OwnerOf(path string) health.Client {
	s := new(read.Cache).Begin(read.Machine{GOOS: runtime.GOOS})
	if owner, _ := ownerByPath(s, path); owner != nil {
		return owner.ID
	}
	return ""
}

func ownerByPath(s *read.Scan, path string) (_ *read.Client, folder string) {
	endsWith := func(ending string) bool { return strings.HasSuffix(s.PathKey(path), s.PathKey("/"+ending)) }
	if endsWith(read.SharedProjectFile) {
		return nil, filepath.Dir(path)
	}
	for _, c := range all {
		if at := slices.IndexFunc(c.ProjectFiles, endsWith); at >= 0 {
			folder = filepath.Join(path, strings.Repeat("../", 1+strings.Count(c.ProjectFiles[at], "/")))
			if s.Within(s.Home, folder) || s.Within(folder, s.XDGConfig()) { // the user's file, not a project's
				folder = ""
			}
			return c, folder
		}
		if slices.ContainsFunc(c.KnownAs, endsWith) {
			return c, ""
		}
	}
	return nil, ""
}

// ownerByContent gives no locator if the file has no known top key.
func ownerByContent(file read.File) (*read.Client, read.Locator) {
	for _, c := range all {
		if c.Claims != nil && c.Claims(file) != nil {
			return c, c.Claims(file)
		}
	}
	return &unknownClient, byCommonKey(file)
}

// byCommonKey locates the servers under a top key that many programs use.
func byCommonKey(file read.File) read.Locator {
	for _, key := range []string{"mcpServers", "mcp_servers"} {
		if file.Root.Has(key) {
			return read.Under(key)
		}
	}
	return nil
}

// claimBy claims a file in which one of the locators finds something, unless it has a common top key too.
func claimBy(places ...read.Locator) func(read.File) read.Locator {
	return func(file read.File) read.Locator {
		for _, place := range places {
			if place(file.Root) != nil && byCommonKey(file) == nil {
				return place
			}
		}
		return nil
	}
}
