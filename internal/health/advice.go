package health

import (
	"maps"
	"slices"
)

// An Advice is a stable code for a remedy. Package i18n has its words.
type Advice string

var adviceArgs = map[Advice][]string{}

// advice adds a row to the table. The names of its arguments are its places in the catalogs.
func advice(code Advice, args ...string) Advice {
	adviceArgs[code] = args
	return code
}

// AllAdvice lists every advice.
func AllAdvice() []Advice { return slices.Sorted(maps.Keys(adviceArgs)) }

// Advice for a command that is not found.
var (
	AdviceInstallNode   = advice("install-node")
	AdviceInstallUV     = advice("install-uv")
	AdviceInstallDocker = advice("install-docker")
)

// Advice for a server reached by URL.
var (
	AdviceRestartServer        = advice("restart-server")
	AdviceRaiseTimeout         = advice("raise-timeout", "key", "unit")
	AdviceRaiseTimeoutVariable = advice("raise-timeout-variable", "variable", "unit")
	AdviceOneClient            = advice("one-client")
	AdviceCheckPath            = advice("check-path")
	AdviceCheckRights          = advice("check-rights")
	AdviceBehindProxy          = advice("behind-proxy")
)

// Advice for a command that the system does not start.
var (
	AdviceTryPython3      = advice("try-python3")
	AdviceCommandIsFolder = advice("command-is-folder", "path")
	AdviceNameInterpreter = advice("name-interpreter", "interpreter")
	AdviceMakeExecutable  = advice("make-executable", "path")
	AdviceUnixLineEnds    = advice("unix-line-ends")
	AdviceInterpreterGone = advice("interpreter-gone", "interpreter")
	AdviceAddShebang      = advice("add-shebang")
	AdviceOtherBuild      = advice("other-build")
)

// Advice for what the system denies a running program.
var (
	AdviceNewerSystem    = advice("newer-system", "version")
	AdviceMissingLibrary = advice("missing-library", "library")
	AdviceOtherProcessor = advice("other-processor", "built", "running")
	AdviceWritableFolder = advice("writable-folder", "path")
	AdviceSpaceInPath    = advice("space-in-path", "start")
)

// Advice for version managers and the PATH.
var (
	AdviceUseVersion     = advice("use-version", "path", "gone")
	AdviceReinstallUnder = advice("reinstall-under", "installed", "gone")
	AdviceFnmPath        = advice("fnm-path")
	AdviceManagerInstall = advice("manager-install", "version", "manager")
	AdviceManagerDefault = advice("manager-default", "program")
	AdviceMiseTrust      = advice("mise-trust", "path")
	AdviceAddToPath      = advice("add-to-path", "program")
)

// Advice for packages and their registries.
var (
	AdviceCheckPackage    = advice("check-package", "package")
	AdviceCheckVersion    = advice("check-version", "package", "version")
	AdviceReachRegistry   = advice("reach-registry")
	AdviceRegistrySignIn  = advice("registry-sign-in")
	AdviceOwnCache        = advice("own-cache", "folder")
	AdviceFreeSpace       = advice("free-space")
	AdviceInstallGit      = advice("install-git")
	AdviceGoOnline        = advice("go-online")
	AdviceReachRepository = advice("reach-repository")
	AdviceBuildTools      = advice("build-tools")
	AdviceOtherPlatform   = advice("other-platform", "package")
	AdviceStillInstalling = advice("still-installing")
	AdviceWaitsForLock    = advice("waits-for-lock")
)

// Advice for npm and Node.js.
var (
	AdviceNpmRetries      = advice("npm-retries", "_", "error")
	AdviceNpmCertificate  = advice("npm-certificate")
	AdviceNoNpmProgram    = advice("no-npm-program")
	AdvicePeerConflict    = advice("peer-conflict")
	AdviceAllowInstall    = advice("allow-install")
	AdviceClearNpxCache   = advice("clear-npx-cache", "folder")
	AdviceCacheInUse      = advice("cache-in-use", "folder")
	AdviceClearNpmCache   = advice("clear-npm-cache")
	AdviceOtherNode       = advice("other-node", "found", "wanted")
	AdviceUpdateNode      = advice("update-node")
	AdviceRebuildModules  = advice("rebuild-modules")
	AdviceNpmInstall      = advice("npm-install", "package")
	AdviceIncompleteBuild = advice("incomplete-build", "module")
	AdviceBuildTypeScript = advice("build-type-script")
	AdviceNoShebang       = advice("no-shebang", "program")
	AdvicePassAppData     = advice("pass-app-data")
	AdviceCreateFolder    = advice("create-folder", "folder")
	AdviceNoDebugger      = advice("no-debugger")
)

// Advice for uv and Python.
var (
	AdviceUVPython       = advice("uv-python", "wanted", "found")
	AdviceInstallPython  = advice("install-python", "version")
	AdviceOtherPython    = advice("other-python")
	AdviceNewerPython    = advice("newer-python")
	AdviceStorePython    = advice("store-python")
	AdviceManagedPython  = advice("managed-python")
	AdviceUVFrom         = advice("uv-from", "package", "program")
	AdviceUVCertificate  = advice("uv-certificate")
	AdviceUVDirectory    = advice("uv-directory", "program")
	AdviceUVWith         = advice("uv-with", "module")
	AdviceCheckDirectory = advice("check-directory")
	AdviceClearUVCache   = advice("clear-uv-cache")
	AdvicePinPythonSDK   = advice("pin-python-sdk")
	AdviceBuiltForPython = advice("built-for-python", "module")
	AdvicePythonUTF8     = advice("python-utf8")
	AdviceInstallModule  = advice("install-module", "module")
	AdviceRemakeVenvWith = advice("remake-venv-with", "folder", "installed")
	AdviceRemakeVenv     = advice("remake-venv", "folder")
)

// Advice for Docker and Podman.
var (
	AdviceStartDocker       = advice("start-docker")
	AdviceStartPodman       = advice("start-podman")
	AdviceDockerGroup       = advice("docker-group")
	AdviceDockerHelper      = advice("docker-helper")
	AdviceDockerLogout      = advice("docker-logout", "registry")
	AdvicePullLimit         = advice("pull-limit")
	AdvicePullDenied        = advice("pull-denied", "image")
	AdviceCheckImage        = advice("check-image", "image")
	AdviceImagePlatform     = advice("image-platform", "platform")
	AdviceBrokenImage       = advice("broken-image", "program")
	AdviceImageProcessor    = advice("image-processor")
	AdviceImageReference    = advice("image-reference")
	AdviceCheckMount        = advice("check-mount", "path")
	AdviceStartContainer    = advice("start-container", "container")
	AdviceCheckContainer    = advice("check-container", "container")
	AdviceImageCommand      = advice("image-command", "program")
	AdviceCreateNetwork     = advice("create-network", "network")
	AdviceDockerCertificate = advice("docker-certificate")
	AdviceDockerWSL         = advice("docker-wsl")
	AdviceDockerPlugin      = advice("docker-plugin", "command")
)

// Advice from what a server says of itself.
var (
	AdviceCheckScript       = advice("check-script", "path")
	AdviceCheckFolders      = advice("check-folders")
	AdviceCheckArguments    = advice("check-arguments")
	AdviceSetVariable       = advice("set-variable", "variable")
	AdviceVariableUnseen    = advice("variable-unseen", "variable")
	AdviceSetSetting        = advice("set-setting", "setting")
	AdviceGiveKey           = advice("give-key")
	AdviceRenewKey          = advice("renew-key")
	AdviceStartBackend      = advice("start-backend", "address")
	AdviceNewerJava         = advice("newer-java")
	AdviceGoFolder          = advice("go-folder")
	AdviceNewerGo           = advice("newer-go", "wanted")
	AdviceWrongJar          = advice("wrong-jar")
	AdviceCloudSignIn       = advice("cloud-sign-in")
	AdviceInstallDotnet     = advice("install-dotnet", "version")
	AdviceNotAServer        = advice("not-a-server")
	AdviceAnswerPrompt      = advice("answer-prompt")
	AdviceSignInFirst       = advice("sign-in-first")
	AdviceServesHTTP        = advice("serves-http", "address")
	AdviceLineFraming       = advice("line-framing")
	AdviceCrashInDependency = advice("crash-in-dependency", "package", "server")
	AdviceCrashInPackage    = advice("crash-in-package", "package")
	AdviceCrashInFile       = advice("crash-in-file", "place")
)

// Advice for a server that misses something of its own, or is started in the wrong way.
var (
	AdviceNpmScript       = advice("npm-script", "script")
	AdviceNpmPrefix       = advice("npm-prefix")
	AdviceNpxProgram      = advice("npx-program", "program")
	AdviceModuleKind      = advice("module-kind")
	AdviceMoreHeap        = advice("more-heap")
	AdviceUseNpx          = advice("use-npx", "package")
	AdviceRunAsModule     = advice("run-as-module")
	AdviceNoMainModule    = advice("no-main-module", "module")
	AdvicePinDependency   = advice("pin-dependency", "package")
	AdviceMatchPackage    = advice("match-package", "package")
	AdviceRelativeFile    = advice("relative-file", "path")
	AdviceMissingFile     = advice("missing-file", "path")
	AdviceFileRights      = advice("file-rights", "path")
	AdviceBackendName     = advice("backend-name", "host")
	AdviceBackendDown     = advice("backend-down")
	AdviceBackendPage     = advice("backend-page")
	AdviceNodeAuthority   = advice("node-authority")
	AdvicePythonAuthority = advice("python-authority")
	AdviceDropCmd         = advice("drop-cmd")
	AdviceShellFunction   = advice("shell-function")
	AdviceNameServer      = advice("name-server", "program")
	AdviceSplitArguments  = advice("split-arguments")
)

// Advice from what an HTTP server answers.
var (
	AdviceOtherPath             = advice("other-path", "address", "transport")
	AdviceOtherTransport        = advice("other-transport", "address", "transport")
	AdviceOtherPathAndTransport = advice("other-path-and-transport", "address", "transport")
	AdviceAllowHost             = advice("allow-host", "host")
	AdviceAllowOrigin           = advice("allow-origin")
	AdvicePassAccept            = advice("pass-accept")
	AdvicePassContentType       = advice("pass-content-type")
	AdviceReplyType             = advice("reply-type", "type")
	AdvicePassSession           = advice("pass-session")
	AdviceServerFault           = advice("server-fault")
	AdviceAcceptNotification    = advice("accept-notification")
	AdviceUseHTTPS              = advice("use-https")
	AdviceUseHTTP               = advice("use-http")
	AdviceRenewCertificate      = advice("renew-certificate")
	AdviceCertificateName       = advice("certificate-name")
	AdviceBotCheck              = advice("bot-check")
	AdviceLoginPage             = advice("login-page")
	AdviceRenewToken            = advice("renew-token")
	AdviceTokenScope            = advice("token-scope")
	AdviceCheckPlan             = advice("check-plan")
	AdviceAddBearer             = advice("add-bearer")
	AdviceProxyCredentials      = advice("proxy-credentials")
	AdviceStartTunnel           = advice("start-tunnel")
)

// Advice for a mistake in an entry.
var (
	AdviceDropTerminal      = advice("drop-terminal", "flag")
	AdviceDropDetach        = advice("drop-detach")
	AdviceKeepInput         = advice("keep-input")
	AdviceOptionsFirst      = advice("options-first", "flag")
	AdvicePassToContainer   = advice("pass-to-container", "variable")
	AdviceContainerHost     = advice("container-host", "address")
	AdviceForwardVariable   = advice("forward-variable", "variable")
	AdviceReferToVariable   = advice("refer-to-variable", "variable", "notation")
	AdviceWriteVariable     = advice("write-variable", "variable", "client")
	AdviceSplitArgument     = advice("split-argument", "flag")
	AdvicePackageAsCommand  = advice("package-as-command")
	AdviceCommandInArgs     = advice("command-in-args", "program")
	AdviceURLAsCommand      = advice("url-as-command")
	AdviceNoShell           = advice("no-shell", "syntax")
	AdviceDropQuotes        = advice("drop-quotes", "key")
	AdviceFillPlaceholder   = advice("fill-placeholder", "key")
	AdviceFullPath          = advice("full-path", "client", "path")
	AdviceBridgeEnableProxy = advice("bridge-enable-proxy")
)

// Advice on how to get a lost server back in a client.
var (
	AdviceReconnectCommand = advice("reconnect-command", "client", "server")
	AdviceReloadCommand    = advice("reconnect-reload", "client", "server")
	AdviceNewThread        = advice("reconnect-new-thread", "client", "server")
	AdviceToggleInList     = advice("reconnect-toggle-in-list", "client", "server")
	AdviceToggleInSettings = advice("reconnect-toggle-in-settings", "client", "server")
	AdviceListServers      = advice("reconnect-list-servers", "client", "server")
	AdviceQuitFully        = advice("reconnect-quit-fully", "client", "server")
	AdviceRestartClient    = advice("reconnect-restart", "client")
	AdviceSignInClient     = advice("sign-in-in-client", "client", "server")
	AdviceContinueProcess  = advice("continue-process", "pid")
	AdviceCompareStart     = advice("compare-start", "client")
	AdviceAwaitRetries     = advice("reconnect-await-retries", "client", "server")
)
