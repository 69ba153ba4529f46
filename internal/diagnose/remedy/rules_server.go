package remedy

import "mcptray/internal/health"

// managerRules are for version managers, and for the shells and wrappers that stand before a server.
var managerRules = []rule{
	{
		source: "pyenv, run", advice: health.AdviceManagerInstall,
		line: re(`^(pyenv|nodenv|rbenv): `), with: re("(?P<manager>pyenv|nodenv|rbenv): version `(?P<version>[^']+)' is not installed"),
	},
	{
		source: "the error texts of nvm and fnm", advice: health.AdviceManagerInstall,
		line: re(`version "(?P<version>[^"]+)" is not yet installed`), with: re(`(?P<manager>nvm|fnm)`),
	},
	{
		source: "mise, run; the error texts of asdf, Volta and pyenv", advice: health.AdviceManagerDefault,
		line: re(`No (version is set|preset version installed) for (command|shim:) (?P<program>\S+)|` +
			`mise ERROR (?P<program>\S+) is not a valid shim|^(pyenv|nodenv|rbenv): (?P<program>\S+): command not found|` +
			`Volta error: (?P<program>\S+) is not available`),
	},
	{source: "mise's error texts", advice: health.AdviceMiseTrust, line: re(`^mise ERROR Config files in (?P<path>.+) are not trusted`)},
	{source: "env, run", advice: health.AdviceUnixLineEnds, line: re(`env: .?\w+\\r.?: No such file|bad interpreter: .*\^M|\^M: bad interp`)},
	{
		source: "modelcontextprotocol/servers#64", advice: health.AdviceAddToPath,
		line: re(`env: ['‘]?(?P<program>[\w.-]+)['’]?: No such file or directory|\bspawn (?P<program>[\w.-]+) ENOENT`),
	},
	{
		source: "dash and bash, run", advice: health.AdviceMakeExecutable, fix: makeExecutable,
		line: re(`^\S*sh: (line )?(\d+: )?(exec: )?(?P<path>[^:]+): Permission denied$`),
	},
	{
		source: "dash and bash, run", advice: health.AdviceAddToPath,
		line:   re(`^\S+: (line )?(\d+: )?(exec: )?(?P<program>[\w.-]+): (command )?not found$|^zsh:\d*:? command not found: (?P<program>\S+)`),
		unless: re(`(?i)^\S*(error|fatal|node(\.exe)?:)|: (import|const): `),
	},
}

const (
	// variable is a name in capitals that has an underscore, or is a credential by itself.
	variable = `(?P<variable>[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]*(?:TOKEN|APIKEY|PASSWORD))\b`
	quote    = "['\"`]?"
	// noun is how the word "variable" is put in such a message.
	noun = `(?i:(?:env(?:ironment)?\.? )?(?:var(?:iable)?s?(?:\(s\))?|env))`

	anyServer = "the usual wording of servers"
)

var survivable = re(`(?i)optional|disabl|falling back|fall back|using (the )?default|continuing|skipping|limited|\bINFO\b`)

// serverRules are for what a server says of its own settings.
var serverRules = []rule{
	{source: anyServer, advice: health.AdviceFreeSpace, line: re(`(?i)no space left on device`)},
	{
		source: anyServer, advice: health.AdviceSetVariable, unless: survivable,
		line: re(`\b` + variable + quote + `(?: (?:and|or) [A-Z_0-9]+)?(?: ` + noun + `)?:? (?i:(?:(?:is|are|was) )?` +
			`(?:required|not (?:set|defined|provided|configured|found in)|missing|unset|empty)|must be (?:set|provided|defined))|` +
			`(?i:\b(?:missing|(?:please|must) (?:set|provide)|requires)(?: the| an?| your| required)*)(?: ` + noun + `)?:? \[?` + quote + variable +
			`|(?i:\b(?:set|setting|provide|via|through)(?: it in)?(?: the)?) ` + quote + variable + quote + ` ` + noun +
			`|` + noun + ` ` + quote + variable + quote + ` (?i:not found)` +
			`|\b[Nn]o ` + quote + variable + quote + `(?: ` + noun + `)? (?:found|set|provided)` +
			`|` + noun + ` (?i:not (?:found|set)): ` + quote + variable +
			`|(?i:\b(?:no|missing) (?:api[ _-]?key|token))[^.]*\. Set (?:the )?` + quote + variable),
	},
	{
		source: "the error texts of botocore and google-auth", advice: health.AdviceCloudSignIn,
		line: re(`^[\w.]*\b(NoCredentialsError|DefaultCredentialsError): `),
	},
	{
		source: anyServer, advice: health.AdviceRenewKey, unless: survivable,
		line: re(`(?i)(invalid|incorrect|expired|revoked|bad) (api[ _-]?key|(access |auth |api )token|credentials)|` +
			`(api[ _-]?key|token) (is |has )?(invalid|expired|revoked)|authentication failed|invalid_auth|\b401:? Unauthorized`),
	},
	{
		source: anyServer, advice: health.AdviceGiveKey, unless: survivable,
		line: re(`(?i)\b(api[ _-]?key|(access|auth|api|bot) token)( is)? (required|missing|not (set|provided|found|configured))|` +
			`\b(missing|no) (api[ _-]?key|(access|auth|api|bot) token)`),
	},
	{
		source: nodeRun + "; libpq's error texts", advice: health.AdviceStartBackend,
		line: re(`connect ECONNREFUSED (?P<address>\S*:\d+)|dial tcp (?P<address>\S+:\d+): connect: connection refused|` +
			`connection to server at (?P<address>"[^"]+"( \(\S+\))?, port \d+) failed: (Connection refused|could not receive)|` +
			`connecting to (?P<address>\S+:\d+)\. Connection refused`),
	},
	{
		source: "Java's error texts", advice: health.AdviceNewerJava,
		line: re(`UnsupportedClassVersionError|Unable to locate a Java Runtime`),
	},
	{
		source: ".NET's error texts", advice: health.AdviceInstallDotnet,
		line: re(`^You must install or update \.NET`), with: re(`Framework: '[\w.]+', version '(?P<version>[^']+)'`),
	},
	{
		source: "the filesystem server, run", advice: health.AdviceCheckFolders,
		line: re(`None of the specified directories are accessible|^Error accessing directory .*ENOENT`),
	},
	{
		source: "Java, run", advice: health.AdviceWrongJar,
		line: re(`no main manifest attribute|Invalid or corrupt jarfile|(Could not find or load|Unable to initialize) main class|` +
			`java\.lang\.(NoClassDefFoundError|ClassNotFoundException): [\w./$]+$|Main method not found in class`),
	},
	{source: "Java's error texts", advice: health.AdviceCheckScript, line: re(`Unable to access jarfile (?P<path>.+)`)},
	{
		source: pythonRun + "; the usual wording of argument parsers", advice: health.AdviceCheckArguments,
		line: re(`(?i)(unrecognized|unknown|unexpected|no such) (argument|option|flag|command)s?\b|flag provided but not defined|` +
			`arguments are required|missing (required )?(argument|option)|required option .* not specified|^usage: |` +
			`provide .* as a command.line argument`),
	},
}

// promptRules are for the very last line of a command that has fallen silent.
var promptRules = []rule{
	{source: npmRun, advice: health.AdviceAllowInstall, line: re(`^Ok to proceed\? \(y\)`)},
	{
		source: pythonRun + "; " + anyServer, advice: health.AdviceAnswerPrompt,
		line: re(`(?i)(\b(enter|type|paste|choose|select|password|passphrase|username|code|token)\b.*[:>?]|` +
			`[\[(]y(es)?/n(o)?(/.*)?[\])] ?[:?]?)$|` +
			`press (enter|return|any key)`),
	},
}

// silenceRules are for the last few lines of a command that has fallen silent.
var silenceRules = []rule{
	{
		source: "AminForou/mcp-gsc#20", advice: health.AdviceSignInFirst,
		line: re(`(?i)(visit|open|go to|navigate to)\b.{0,60}\b(to (authori[sz]e|authenticate|sign in|log ?in)|and enter (the )?code)|` +
			`authori[sz]e this \w+ by visiting|waiting for (the )?(user )?(authori[sz]ation|authentication|oauth|login|sign.in|browser)|` +
			`opening (a |the |your )?browser (for|to) (auth|oauth|log|sign)|use a web browser to open|` +
			`^https?://\S*/(authorize|oauth2?/(v\d/)?auth)\?\S*client_id=`),
	},
	{
		source: "modelcontextprotocol/python-sdk#514", advice: health.AdviceServesHTTP,
		unless: re(`(?i)dashboard|metrics|callback|oauth|\bws:|socket`),
		line:   re(`(?i)(running|listening|started|serving|available) (on|at):? (?P<address>https?://[^\s,)]+|port \d+|\S*:\d+\b)`),
		with:   re(`(?i)uvicorn|\bsse\b|streamable|/mcp\b|\bhttp (server|transport)|server\b.{0,30}\b(running|listening)`),
	},
	{source: nodeRun, advice: health.AdviceNoDebugger, line: re(`^Debugger listening on`)},
	{source: uvRun, advice: health.AdviceWaitsForLock, line: re(`(?i)waiting (to acquire|for) (\w+ ){0,2}lock`)},
	{
		source: uvRun + "; " + dockerText, advice: health.AdviceStillInstalling,
		line: re(`^(Downloading|Building|Updating|Collecting) \S|: (Pulling fs layer|Pulling from|Download complete|Pull complete|Waiting$)|` +
			`^Unable to find image`),
	},
}
