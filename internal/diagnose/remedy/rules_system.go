package remedy

import "mcptray/internal/health"

// systemRules are for what the operating system denies a program in any language.
var systemRules = []rule{
	{
		source: "lgazo/drawio-mcp-server#34", advice: health.AdviceNewerSystem,
		line: re(`version .(?P<version>(GLIBC|GLIBCXX|CXXABI)_[\d.]+). not found`),
	},
	{
		source: "coder/code-server#1710; the texts of glibc's loader", advice: health.AdviceMissingLibrary,
		line: re(`Library not loaded: (?P<library>\S+)|(?P<library>lib[\w+.-]+): cannot open shared object file`),
	},
	{
		source: "dash, bash and " + pythonRun, advice: health.AdviceOtherBuild,
		line: re(`(?i)exec format error|cannot execute binary file|bad CPU type in executable|not a valid Win32 application|spawn .*ENOEXEC`),
	},
	{
		source: "ml-explore/mlx#621", advice: health.AdviceOtherProcessor,
		line: re(`incompatible architecture \(have '(?P<built>\w+)', need '(?P<running>\w+)`),
	},
	{
		source: "rohitg00/kubectl-mcp-server#8", advice: health.AdviceWritableFolder,
		line: re(`Read-only file system: '(?P<path>[^'/][^']*)'|EROFS: read-only file system, \w+ '(?P<path>[^'/][^']*)'`),
	},
	{
		source: "blazickjp/web-browser-mcp-server#5", advice: health.AdviceSpaceInPath,
		line: re(`^['"]+(?P<start>[A-Za-z]:\\(Program|Users\\[^\\'" ]+))['"]+ `),
	},
	{
		source: "Kochava-Studios/witsy#293", advice: health.AdviceAddToPath,
		line: re(`^'"?(?P<program>[\w.-]+)"?' is not recognized as an internal or external command`),
	},
}
