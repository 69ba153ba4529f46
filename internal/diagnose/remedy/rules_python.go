package remedy

import "mcptray/internal/health"

const (
	uvRun     = "uv 0.12, run"
	pythonRun = "Python 3.11, run"
)

var pythonRules = []rule{
	{
		source: uvRun, advice: health.AdviceUVPython,
		line: re(`Python version \((?P<found>[^)]+)\) does not satisfy Python ?(>=|==|~=) ?(?P<wanted>\d+\.\d+)|` +
			`resolved to Python (?P<found>[\d.]+), which is incompatible with .*(>=|==|~=) ?(?P<wanted>\d+\.\d+)`),
	},
	{
		source: uvRun, advice: health.AdviceInstallPython, fix: runOnSubject("uv", "python", "install"),
		line: re(`No interpreter found for Python (>=|==|~=)?(?P<version>\d+\.\d+)`),
	},
	{
		source: uvRun, advice: health.AdviceRegistrySignIn,
		line: re(`An index (URL )?\(\S+\) (could not be queried due to a lack of valid auth|returned a 403)|` +
			`Failed to (fetch|download).*HTTP status client error \(40[13]`),
	},
	{
		source: uvRun, advice: health.AdviceCheckPackage,
		line: re(`(?P<package>\S+) was not found in the package registry|Not a valid package or extra name: "(?P<package>[^"]+)"`),
	},
	{
		source: uvRun, advice: health.AdviceCheckVersion,
		line: re(`there is no version of (?P<package>[\w.-]+)(\[\S*\])?==(?P<version>[^\s,]+)`),
	},
	{
		source: uvRun, advice: health.AdviceUVFrom,
		line: re("(An|The) executable (named )?`\\S+` (is not provided by package|was not found)"),
		with: re(`(?s)is not provided by (package )?.(?P<package>[\w.-]+).*available:\s+- (?P<program>[\w.-]+)`),
	},
	{
		source: uvRun + "; pip, run", advice: health.AdviceManagedPython,
		line: re(`externally-managed-environment|(environment|interpreter at .*) is externally managed`),
	},
	{source: uvRun, advice: health.AdviceUVCertificate, line: re(`(Failed to (fetch|download)|Request failed).*invalid peer certificate`)},
	{source: uvRun, advice: health.AdviceUseNpx, line: re(`Invalid version request: (?P<package>@[\w.-]+/[\w.-]+)`)},
	{source: uvRun, advice: health.AdviceInstallGit, line: re(`Git executable not found`)},
	{
		source: uvRun, advice: health.AdviceReachRepository,
		line: re(`Git operation failed`), unless: re(`Permission denied \(os|No space left`),
	},
	{source: uvRun, advice: health.AdviceGoOnline, line: re(`unavailable because the network was disabled`)},
	{
		source: uvRun, advice: health.AdviceReachRegistry,
		line: re(`(Failed to (fetch|download)|Request failed after).*(error sending request|HTTP status server error|timed out|timeout)`),
	},
	{
		source: uvRun, advice: health.AdviceOwnCache, fix: takeBack(".cache/uv"),
		line: re(`(?i)failed to .*(Permission denied|Read-only file system|Access is denied)`),
		with: re("`(?P<folder>[^`]+[\\\\/](\\.cache/uv|uv\\\\cache))\\b"),
	},
	{
		source: uvRun, advice: health.AdviceOwnCache,
		line: re("(?i)failed to initialize cache at `(?P<folder>[^`]+)`.*(Permission denied|Read-only file system|Access is denied)"),
	},
	{
		source: "uv's error texts", advice: health.AdviceClearUVCache, fix: run("uv", "cache", "clean"),
		line: re(`Failed to (deserialize cache entry|read from the distribution cache)|` +
			`Failed to (install|read).*archive-v\d.*(No such file|cannot find the)`),
	},
	{
		source: "uv's error texts", advice: health.AdviceOtherPython,
		line: re(`has no wheels with a matching Python|only has wheels for|is newer than PyO3's maximum supported version`),
	},
	{source: uvRun, advice: health.AdviceBuildTools, line: re("Failed to build `|Microsoft Visual C\\+\\+ [\\d.]+ or greater is required")},
	{source: uvRun, advice: health.AdviceUVDirectory, line: re("Failed to spawn: `(?P<program>[^`]+)`.*(No such file|not found)")},
	{
		source: uvRun, advice: health.AdviceCheckDirectory,
		line: re(`^error: (No such file or directory|The system cannot find the \w+ specified\.) \(os error [23]\)$`),
	},
	{
		source: "ast-grep/ast-grep-mcp#38", advice: health.AdvicePinPythonSDK,
		line: re(`No module named 'mcp\.server\.fastmcp'`),
	},
	{
		source: pythonRun, advice: health.AdviceNewerPython,
		line: re(`No module named 'tomllib'|cannot import name '\w+' from '(typing|enum|datetime)'|` +
			`unsupported operand type\(s\) for \|: '(type|_?\w*GenericAlias|types\.GenericAlias)'|requires a different Python`),
	},
	{
		source: pythonRun, advice: health.AdviceNameInterpreter, args: map[string]string{"interpreter": "node"},
		line: re(`^SyntaxError: `), with: re(`File "[^"]+\.[cm]?js", line \d+`),
	},
	{
		source: "PEP 634: match is new in Python 3.10", advice: health.AdviceNewerPython,
		line: re(`^SyntaxError: invalid syntax`), with: re(`(?m)^ +match \w.*:\n +\^`),
	},
	{
		source: "awslabs/mcp#2038", advice: health.AdviceBuiltForPython,
		line: re(`No module named '(?P<module>pydantic_core\._pydantic_core|rpds\.rpds)'`),
	},
	{source: "dbt-labs/dbt-mcp#765", advice: health.AdvicePythonUTF8, line: re(`^Unicode(En|De)codeError: '(charmap|gbk|cp\d+)' codec`)},
	{
		source: "ClickHouse/mcp-clickhouse#106; awslabs/mcp#1982", advice: health.AdvicePinDependency,
		line: re(`(?P<package>FastMCP)(\.__init__)?\(\) got an unexpected keyword argument`),
	},
	{
		source: pythonRun, advice: health.AdvicePinDependency, unless: re(`partially initialized`),
		line: re(`^ImportError: cannot import name '\w+' from '(?P<package>\w+)[\w.]*' \(.*site-packages`),
	},
	{source: pythonRun, advice: health.AdviceRunAsModule, line: re(`attempted relative import with no known parent package`)},
	{
		source: pythonRun, advice: health.AdviceNoMainModule,
		line: re(`'(?P<module>[\w.]+)' is a package and cannot be directly executed|can't find '__main__' module in '(?P<module>[^']+)'`),
	},
	{
		source: uvRun, advice: health.AdviceUVWith,
		line: re(`No module named '(?P<module>[\w.]+)'`), with: re(`[\\/](archive-v\d|uv[\\/]tools)[\\/]`),
	},
	{source: pythonRun, advice: health.AdviceInstallModule, line: re(`No module named '?(?P<module>[\w.-]*\w)`)},
	{source: pythonRun, advice: health.AdviceCheckScript, line: re(`can't open file '(?P<path>[^']+)': \[Errno 2\]`)},
	{source: "Windows' python.exe stub", advice: health.AdviceStorePython, line: re(`^Python was not found; run without arguments`)},
	{
		source: "pip's error texts", advice: health.AdviceNewerPython, line: re(`No matching distribution found`),
		with: re(`require a different python version`),
	},
	{source: "pip's error texts", advice: health.AdviceCheckPackage, line: re(`No matching distribution found for (?P<package>\S+)`)},
	{
		source: pythonRun, advice: health.AdviceSetVariable,
		line: re(`^KeyError: '(?P<variable>[A-Z][A-Z0-9_]+)'`), with: re(`environ|<frozen os>|[\\/]os\.py`),
	},
	{
		source: "pydantic's error texts", advice: health.AdviceSetSetting,
		line: re(`^(?P<setting>[\w.]+) Field required \[type=missing`), with: re(`validation errors? for \w*(Settings|Config)`),
	},
	{source: pythonRun, advice: health.AdviceAnswerPrompt, line: re(`^EOFError`), with: re(`input\(|getpass`)},
}
