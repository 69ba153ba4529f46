package roster

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/safetext"
	"mcptray/internal/sys/secret"
)

// edtClient owns the entries that stand for EDT projects and ports. No surface shows it.
const edtClient health.Client = "1c-edt"

// AddEDT puts a plan's projects and ports on the roster.
func (r *Roster) AddEDT(plan edt.Plan, choices store.Choices) {
	plan.Scan = slices.Clone(plan.Scan)
	for _, server := range r.Servers {
		onlyInProjects := !slices.ContainsFunc(server.Uses, func(use health.Use) bool { return use.Project == "" })
		if onlyInProjects && plan.Has(server.Target.URL) {
			server.IDE = diagnose.IDEEntry
		}
		if !server.Checkable() || !server.Pause(choices).IsZero() {
			plan.Spare(server.destination()) // the scan is a check too
		}
	}
	for _, project := range plan.Projects {
		e := spec.Entry{Name: project.Name, Project: project.Dir, Launch: spec.Launch{URL: project.URL, Headers: project.Headers}}
		if project.URL == "" {
			e.Settle(spec.Unknowable, health.Reason{Cause: health.CauseNoEDTAddress})
		}
		r.addToEDT(e, EDTProject, plan.Timeout)
	}
	for _, port := range plan.Scan {
		name := strconv.Itoa(port)
		r.addToEDT(spec.Entry{Name: name, Launch: spec.Launch{URL: "http://127.0.0.1:" + name + "/mcp"}}, EDTPort, plan.Timeout)
	}
}

func (r *Roster) addToEDT(e spec.Entry, role Role, timeout time.Duration) {
	e.Client, e.Transport = edtClient, health.HTTP
	e.Traits.OwnCredentials = secret.SendsCredentials(e.URL, e.Headers)
	server := &Server{
		Role: role, Fixed: fixedOutcome(e, diagnose.Facts{}),
		Plan: Plan{IDE: diagnose.IDEProject, Interval: cmp.Or(r.Settings.Interval, settings.DefaultInterval)},
	}
	server.add(e)
	server.planForURL(check.Target{Transport: health.HTTP, URL: e.URL, Headers: e.Headers, Timeout: timeout, HandshakeOnly: role == EDTPort})
	server.Fingerprint = fingerprint(server)
	server.describe()
	r.EDT = append(r.EDT, server)
}

func (r *Roster) edtBlock(rows []health.Server) (block health.EDT) {
	const nameLimit = 128
	for i, row := range rows {
		switch {
		case r.EDT[i].Role == EDTProject:
			project := health.EDTProject{Name: safetext.Line(row.Name, nameLimit), URL: row.Endpoint, Outcome: row.Outcome}
			block.Projects = append(block.Projects, project)
		case row.Protocol != "": // it has answered the handshake
			port, _ := strconv.Atoi(row.Name)
			block.OrphanPorts = append(block.OrphanPorts, port)
		}
	}
	return block
}
