package remedy

import (
	"slices"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/sys/safetext"
)

// How many of its last lines can explain what a command did. One that still runs has lived through all it said before.
const (
	linesThatExplainAnExit  = 60
	linesThatExplainSilence = 4
)

var (
	// noiseLine matches stack frames, quoted source, and the sign-offs of Node, npm and Docker.
	noiseLine = re(`^(at |File "|throw |raise |Traceback |Node\.js v|Require stack:|- (/|[A-Z]:\\)|[\^~{}\[\]]+$|` +
		`(code|errno|syscall|url|path|requireStack): |(Run|See) 'docker .*--help'|For further information visit|` +
		`\d+: (0x)?[0-9a-fA-F]{6,} |Usage: uvx? |operable program or batch|\.\.\. \d+ (more|common frames)|` +
		`For more information, try |` +
		`npm (notice|warn|WARN)|npm (error|ERR!)( \d*)?$|npm (error|ERR!) +(A complete log|(code|errno|syscall|path|at) |.*debug))`)
	// uv spreads one error over a heading and indented lines, and pydantic over a field's name and the line below.
	uvHeading    = re(`^(×|error:) `)
	uvFollower   = re(`^(\s+\S|hint: |Caused by: |[├╰│])`)
	uvDecoration = re(`^[×├╰│─▶ ]+`)
	pydanticNote = re(`^Field required \[type=missing`)
)

// carriageReturns keeps one that ends a name, as env prints it for a script with Windows line ends. Any other
// ends a line, or a step of a progress bar.
var carriageReturns = strings.NewReplacer("\r:", `\r:`, "\r\n", "\n", "\r", "\n")

// plainText drops the colours that many programs write even into a pipe.
func plainText(stderr string) string { return safetext.Text(carriageReturns.Replace(stderr)) }

// Statements gives the last lines that say something, with wrapped ones joined.
func Statements(stderr string) []string {
	const mostLines, longestLine = 400, 2000
	raw := strings.Split(plainText(stderr), "\n")
	var lines []string
	inUVError := false
	for _, written := range raw[max(0, len(raw)-mostLines):] {
		// Python draws a margin beside the exceptions of a group, which is how an async server fails.
		line := safetext.Cut(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(written), "| ")), longestLine)
		if line == "" || noiseLine.In(line) {
			continue
		}
		bare := uvDecoration().ReplaceAllString(line, "")
		if last := len(lines) - 1; inUVError && uvFollower.In(written) || last >= 0 && pydanticNote.In(line) {
			lines[last] = safetext.Cut(lines[last]+" "+bare, longestLine)
			continue
		}
		lines, inUVError = append(lines, bare), uvHeading.In(line)
	}
	return lines[max(0, len(lines)-linesThatExplainAnExit):]
}

var (
	errorLine = re(`(?i)error|\berr_|exception|fatal|panic|not found|not set|cannot|can't|failed|missing|required|denied|ошибка`)
	npmLine   = re(`^npm (error|ERR!) `)
	// warningLine is something that the program went on after.
	warningLine = re(`(?i)^.{0,60}\b(\w*warn(ing)?|debug)\b|⚠`)
	// lastWords are those of a program that is ending.
	lastWords = re(`^([\w.]*(Error|Exception)( \[\w+\])?|panic|fatal|FATAL|Fatal error.*?): `)
)

// complaints gives stderr, unless a command has failed with its errors on stdout alone, as pnpm, Yarn and many Java programs do.
func complaints(result check.Result) string {
	complains := func(line string) bool { return errorLine.In(line) && !warningLine.In(line) }
	failed := result.Failure.Cause == health.CauseExited && result.Failure.Number("code") != 0
	if failed && !slices.ContainsFunc(Statements(result.Stderr), complains) && slices.ContainsFunc(Statements(result.Stdout), complains) {
		return result.Stdout
	}
	return result.Stderr
}

// tellingLine picks the line that most likely says why a process ended: the first of npm's own errors, else the
// last line that reads like an error, else the last line.
func tellingLine(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	if npmLine.In(lines[len(lines)-1]) {
		return lines[slices.IndexFunc(lines, npmLine.In)]
	}
	for _, line := range slices.Backward(lines) {
		if errorLine.In(line) {
			return line
		}
	}
	return lines[len(lines)-1]
}

// byStderr finds the last line that a rule knows. It stops at an exception that none does, since what came before
// it was survived, and a wrong remedy is worse than none.
func byStderr(c Facts, lines []string) (telling string, remedy health.Remedy) {
	for _, line := range slices.Backward(lines) {
		if warningLine.In(line) && !lastWords.In(line) && !uvHeading.In(line) && !npmLine.In(line) {
			continue
		}
		tables := [][]rule{dockerRules, managerRules, systemRules, pythonRules, launcherRules, nodeRules, serverRules, resourceRules}
		if npmLine.In(line) { // what npm quotes from an install script is not the server's own
			tables = [][]rule{npmRules}
		}
		for _, rules := range tables {
			if remedy, known := firstRemedy(rules, line, c.Stderr, c.Target); known {
				return line, withEnvironment(remedy, c)
			}
		}
		if lastWords.In(line) {
			break
		}
	}
	return "", health.Remedy{}
}

// withEnvironment does not ask for a variable that the command was given.
func withEnvironment(remedy health.Remedy, c Facts) health.Remedy {
	if remedy.Advice == health.AdviceSetVariable && c.Target.Getenv(remedy.Arg("variable")) != "" {
		remedy.Advice = health.AdviceVariableUnseen
	}
	return remedy
}

// bySilence says why a command that still runs has not answered, if its last words tell.
func bySilence(c Facts) (telling string, remedy health.Remedy) {
	if idle := byIdleRuntime(c.Target); idle.Advice != "" {
		return "", idle
	}
	if strings.Contains(c.Stdout, "Content-Length:") {
		return "", health.Remedy{Advice: health.AdviceLineFraming}
	}
	lines := Statements(c.Stderr)
	lines = lines[max(0, len(lines)-linesThatExplainSilence):]
	if len(lines) > 0 {
		last := lines[len(lines)-1]
		if remedy, known := firstRemedy(promptRules, last, c.Stderr, c.Target); known {
			return last, remedy
		}
	}
	for _, line := range slices.Backward(lines) {
		if remedy, known := firstRemedy(silenceRules, line, c.Stderr, c.Target); known {
			return line, remedy
		}
	}
	return byStderr(c, lines)
}

var (
	// runtimes read a program from stdin when they are given none.
	runtimes     = re(`^(node|npx|python[\d.]*)$`)
	flagWithWord = re(`^(-y|--yes) \S`)
)

// byIdleRuntime explains a command that was given nothing to run. npx then starts a shell, whose complaints tell nothing.
func byIdleRuntime(target check.Target) health.Remedy {
	program := launch.Program(target.Command)
	switch {
	case len(target.Args) == 0 && runtimes.In(program):
		return health.AdviceNameServer.With(program)
	case len(target.Args) == 1 && program == "npx" && flagWithWord.In(target.Args[0]):
		return health.Remedy{Advice: health.AdviceSplitArguments}
	}
	return health.Remedy{}
}
