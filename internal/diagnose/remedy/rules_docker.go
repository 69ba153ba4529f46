package remedy

import "mcptray/internal/health"

const (
	dockerRun  = "the docker command, run without a daemon"
	dockerText = "Docker's error texts"
	noEnvFile  = `^docker: (--env-file: )?open `
)

var (
	noDaemon = re(`(?i)Cannot connect to the Docker daemon|failed to connect to the docker API|docker daemon is not running|` +
		`error during connect: .*(docker_engine|dockerDesktop|docker\.sock)|Docker Desktop is (not running|unable to start|manually paused)`)
	pulledImage = re(`Unable to find image '(?P<image>[^']+)' locally`)
)

// dockerRules leave out the flags of docker run, which are mistakes in the entry.
var dockerRules = []rule{
	{source: dockerRun, advice: health.AdviceDockerGroup, line: re(`(?i)permission denied while trying to connect to the docker`)},
	{
		source: dockerRun, advice: health.AdviceStartDocker, fix: run("docker", "desktop", "start"),
		line: noDaemon, with: re(`\.docker/(desktop|run)/|dockerDesktop|Docker Desktop`),
	},
	{source: dockerRun, advice: health.AdviceStartDocker, fix: run("colima", "start"), line: noDaemon, with: re(`colima/default/`)},
	{source: dockerRun, advice: health.AdviceStartDocker, line: noDaemon},
	{
		source: "Podman's error texts", advice: health.AdviceStartPodman, fix: run("podman", "machine", "start"),
		line: re(`(?i)(cannot|unable to) connect to Podman`),
	},
	{source: "docker/for-win#14906", advice: health.AdviceDockerHelper, line: re(`error getting credentials - err`)},
	{source: dockerText, advice: health.AdvicePullLimit, fix: run("docker", "login"), line: re(`toomanyrequests|pull rate limit`)},
	{
		source: "github/github-mcp-server#192", advice: health.AdviceDockerLogout, fix: runOnSubject("docker", "logout"),
		line: re(`from daemon: Head "https://(?P<registry>[\w.:-]+)/v2/.*: denied: denied`),
	},
	{
		source: "open-webui/mcpo#282", advice: health.AdvicePullDenied, with: pulledImage,
		line:   re(`pull access denied|from daemon: .*(\bdenied\b|unauthorized|no basic auth credentials|40[13] (Unauthorized|Forbidden))`),
		unless: re(`permission denied|[Mm]ounts denied`),
	},
	{source: dockerText, advice: health.AdvicePullDenied, line: re(`pull access denied for (?P<image>[^\s,]+)`)},
	{
		source: dockerText, advice: health.AdviceImagePlatform,
		line: re(`no matching manifest for (?P<platform>\S+) in|image's platform .* does not match .*platform \((?P<platform>[^)]+)\)`),
	},
	{
		source: dockerText, advice: health.AdviceCheckImage,
		line: re(`manifest for (?P<image>\S+) not found|failed to resolve reference "(?P<image>[^"]+)".*: not found`),
	},
	{
		source: dockerText, advice: health.AdviceImageProcessor,
		line: re(`^exec \S+: exec format error|exec user process caused.*exec format error`),
	},
	{source: dockerText, advice: health.AdviceCheckImage, line: re(`manifest unknown`), with: pulledImage},
	{source: dockerText, advice: health.AdviceDockerCertificate, line: re(`from daemon: .*x509: certificate signed by unknown authority`)},
	{
		source: dockerText, advice: health.AdviceReachRegistry,
		line: re(`from daemon: .*/v2/.*(dial tcp|no such host|[Tt]imeout|deadline exceeded|proxyconnect|EOF)`),
	},
	{source: dockerText, advice: health.AdviceImageReference, line: re(`invalid reference format`)},
	{
		source: dockerText, advice: health.AdviceCheckMount,
		line: re(`bind source path does not exist: (?P<path>.*[^.])|The path (?P<path>.+) is not shared from the host`),
	},
	{
		source: dockerText, advice: health.AdviceStartContainer, fix: runOnSubject("docker", "start"),
		line: re(`from daemon: [Cc]ontainer (?P<container>\w[\w.-]*) is not running`),
	},
	{source: dockerText, advice: health.AdviceCheckContainer, line: re(`No such container: (?P<container>\S+)`)},
	{source: dockerText, advice: health.AdviceCreateNetwork, line: re(`from daemon: .*\bnetwork (?P<network>\S+) not found`)},
	{
		source: "microsoft/mcp#703", advice: health.AdviceBrokenImage,
		line: re(`container process.*exec: "(?P<program>[^"]+)": permission denied|` +
			`exec container process .(?P<program>[^\x60]+).: Permission denied|^exec (?P<program>/\S+): no such file or directory`),
	},
	{
		source: "FreePeak/db-mcp-server#16", advice: health.AdviceImageCommand,
		line: re(`container process.*exec: "(?P<program>[^"]+)": executable file not found`),
	},
	{
		source: "Podman's error texts", advice: health.AdvicePullDenied,
		line: re(`initializing source docker://(?P<image>\S+): .*(access to the resource is denied|unauthorized)`),
	},
	{
		source: dockerRun + "; docker/cli#6145", advice: health.AdviceDockerPlugin,
		line: re(`^docker: (unknown command: docker (?P<command>\w+)|'(?P<command>\w+)' is not a docker command)`),
	},
	{source: "Docker Desktop's stub in WSL", advice: health.AdviceDockerWSL, line: re(`'docker' could not be found in this WSL`)},
	{source: dockerRun, advice: health.AdviceMissingFile, line: re(noEnvFile + `(?P<path>` + fullPath + `.*): (no such file|The system)`)},
	{source: dockerRun, advice: health.AdviceRelativeFile, line: re(noEnvFile + `(?P<path>[\w.].*): (no such file|The system)`)},
}
