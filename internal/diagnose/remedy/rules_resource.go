package remedy

import "mcptray/internal/health"

const (
	// Only an exception counts: a server logs many a missing file, and goes on.
	noSuchFile = `(Error: ENOENT: no such file or directory, \w+|^FileNotFoundError: \[Errno 2\] No such file or directory:) '`
	fullPath   = `(/|[A-Za-z]:\\)`
)

// notTheUsers matches a file of the server's own package, which no entry names, and one that it can do without.
var notTheUsers = re(`node_modules|site-packages|(?i:optional|using (the )?default|continuing|skipping)`)

// resourceRules are for the files and services that a server fails to reach. They are wide, and so are tried last.
var resourceRules = []rule{
	{
		source: pythonRun, advice: health.AdviceAddToPath,
		line: re(noSuchFile + `(?P<program>[\w.-]+)'$`), with: re(`in _execute_child`),
	},
	{
		source: nodeRun + "; " + pythonRun, advice: health.AdviceMissingFile, unless: notTheUsers,
		line: re(noSuchFile + `(?P<path>` + fullPath + `[^']+)'`),
	},
	{source: nodeRun, advice: health.AdviceMissingFile, line: re(`^\S*node(\.exe)?: (?P<path>.*[\\/.].*): not found$`)},
	{
		source: nodeRun + "; " + pythonRun, advice: health.AdviceRelativeFile, unless: notTheUsers,
		line: re(noSuchFile + `(?P<path>[\w.][^':]*)'`),
	},
	{
		source: "the error texts of Node.js and Python", advice: health.AdviceFileRights, unless: survivable,
		line: re(`(Error: EACCES: permission denied, \w+|^PermissionError: \[Errno 13\] Permission denied:) '(?P<path>[^']+)'`),
	},
	{
		source: "the error texts of Node.js, Go and libpq", advice: health.AdviceBackendName, unless: survivable,
		line: re(`getaddrinfo (ENOTFOUND|EAI_AGAIN) (?P<host>[\w.-]+)|lookup (?P<host>[\w.-]+)( on \S+)?: no such host|` +
			`could not translate host name "(?P<host>[^"]+)"`),
	},
	{
		source: pythonRun + "; httpx's error texts", advice: health.AdviceBackendDown,
		line: re(`^(ConnectionRefusedError|socket\.gaierror): |^httpx\.ConnectError: (All connection attempts failed|\[(Errno|WinError))`),
	},
	{
		source: "dynatrace-oss/dynatrace-mcp#37", advice: health.AdviceBackendPage,
		line: re(`Unexpected token '?<'?(, .*is not valid JSON| in JSON)|invalid character '<' looking for beginning of value`),
	},
	{
		source: "Python's error texts", advice: health.AdvicePythonAuthority,
		line: re(`CERTIFICATE_VERIFY_FAILED.*(self.signed|unable to get local issuer)`),
	},
	{
		source: "Node.js's error texts", advice: health.AdviceNodeAuthority, unless: survivable,
		line: re(`Error: (self.signed certificate|unable to (verify the first|get local issuer) certificate)`),
	},
}
