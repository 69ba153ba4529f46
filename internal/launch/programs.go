package launch

import (
	"regexp"
	"strings"
	"sync"
)

// A Kind is a set of facts about a well-known program.
type Kind uint

// The kinds. A program may be of several.
const (
	Shell       Kind = 1 << iota // reads the language of sh, or one much like it
	Cmd                          // cmd.exe
	PowerShell                   // in either edition
	Interpreter                  // runs the file that it is given
	Launcher                     // may fetch a package before it runs it
	Engine                       // runs containers
	Prompts                      // may ask for a password or a touch
	Remote                       // runs its command on another machine, or in a container
	WSL                          // runs its command on this machine, but among other files
	Runner                       // shows in the process table in front of a command, though no entry names it
	node                         // runs under the Node.js that is on the PATH
	keepsEnv                     // gives its command no variables but those on the line
	packageJSON                  // runs the scripts of a package.json
	wraps                        // its operands are a command
	tools                        // names any number of tools before "--"
	inert                        // never runs an argument

	WindowsShell = Cmd | PowerShell
)

// A program says how a well-known program reads its arguments. Each list is parted by commas.
type program struct {
	kind Kind
	// verbs are the subcommands that run a command.
	verbs string
	// valueFlags take the next word with them.
	valueFlags string
	// scriptFlags take a shell's script.
	scriptFlags string
	// operands come before the command, as the duration does for timeout.
	operands int
	// installs are the subcommands that install, pull or update something.
	installs string
}

const (
	npmFlags = "-p,--package,-w,--workspace,-C,--prefix,--dir,--cwd,--filter,--registry,--cache,--userconfig,--loglevel," +
		"--node-options,--shell,--script-shell"
	npmInstalls = "install,i,ci,clean-install,add,update,up,upgrade,rebuild,prune,dedupe,audit fix"
	uvFlags     = "--from,--with,-w,--with-editable,--with-requirements,-p,--python,--directory,--project,--package,--extra,--group," +
		"--env-file,--index,--default-index,-i,--index-url,--extra-index-url,-f,--find-links,--cache-dir,--config-file,--prerelease," +
		"--refresh-package,--reinstall-package,-P,--upgrade-package,-c,--constraints,--exclude-newer,--python-preference,--link-mode"
	engineInstalls = "pull,build,image pull,image build,buildx build,compose pull,compose build,compose up"
)

// programs is the one list of shells, wrappers, launchers and installers, by their names.
var programs = sync.OnceValue(func() map[string]program {
	byName := map[string]program{}
	for names, p := range map[string]program{
		"sh bash zsh dash ash ksh mksh fish": {kind: Shell, valueFlags: "-o,-O,--rcfile,--init-file"},
		"cmd":                                {kind: Cmd | Runner | keepsEnv},
		"powershell pwsh":                    {kind: PowerShell | Runner},

		"env": {
			kind: wraps | keepsEnv | Runner, valueFlags: "-u,--unset,-C,--chdir,-P", scriptFlags: "-S,--split-string",
		},
		"disclaimer":                     {kind: wraps | keepsEnv | Runner}, // Claude Desktop on macOS starts each server through it
		"exec command builtin":           {kind: wraps | keepsEnv, valueFlags: "-a,-v,-V"},
		"nohup setsid chronic unbuffer":  {kind: wraps | keepsEnv},
		"busybox cross-env":              {kind: wraps | keepsEnv},
		"time":                           {kind: wraps | keepsEnv, valueFlags: "-f,-o"},
		"nice ionice":                    {kind: wraps | keepsEnv, valueFlags: "-n,--adjustment,-c,--class"},
		"stdbuf gstdbuf":                 {kind: wraps | keepsEnv, valueFlags: "-i,-o,-e,--input,--output,--error"},
		"caffeinate arch":                {kind: wraps | keepsEnv, valueFlags: "-t,-w,-arch"},
		"timeout gtimeout taskset chrt":  {kind: wraps | keepsEnv, valueFlags: "-s,--signal,-k,--kill-after", operands: 1},
		"flock":                          {kind: wraps | keepsEnv, valueFlags: "-w,--timeout,-E", scriptFlags: "-c,--command", operands: 1},
		"xvfb-run":                       {kind: wraps | keepsEnv, valueFlags: "-n,-s,-e,-f"},
		"firejail proxychains torsocks":  {kind: wraps | keepsEnv, valueFlags: "-f"},
		"systemd-run flatpak-spawn":      {kind: wraps, valueFlags: "-u,--unit,-p,--property,-E,--setenv"},
		"dotenv dotenv-cli env-cmd":      {kind: wraps, verbs: "run", valueFlags: "-e,-f,--file,-v,-c"},
		"envchain envdir":                {kind: wraps, operands: 1},
		"direnv":                         {verbs: "exec", operands: 1},
		"doppler infisical dotenvx bws":  {verbs: "run", valueFlags: "-p,--project,-c,--config,-f,--env", scriptFlags: "--command"},
		"aws-vault chamber":              {verbs: "exec", operands: 1},
		"mise rtx":                       {kind: tools, verbs: "exec,x", scriptFlags: "-c,--command", installs: "install,i,use,upgrade,up"},
		"asdf pyenv rbenv nodenv bundle": {verbs: "exec", installs: "install,update"},
		"fnm volta":                      {verbs: "exec,run", valueFlags: "--using,--node,--npm", installs: "install"},
		"nvm":                            {verbs: "exec", operands: 1, installs: "install"},
		"poetry pipenv pdm hatch pixi":   {verbs: "run", valueFlags: "-e,-C,--directory", installs: "install,sync,add,update,upgrade,lock"},
		"conda mamba micromamba": {
			verbs: "run", valueFlags: "-n,--name,-p,--prefix,--cwd", installs: "install,create,update,upgrade,env create,env update",
		},
		"nix-shell": {scriptFlags: "--run,--command"},

		"op":            {kind: Prompts, verbs: "run", valueFlags: "--env-file,--account"},
		"sudo doas":     {kind: Prompts | wraps, valueFlags: "-u,--user,-g,--group,-C,-D,--chdir,-p,--prompt"},
		"pkexec":        {kind: Prompts | wraps, valueFlags: "--user"},
		"runas":         {kind: Prompts},
		"ssh":           {kind: Prompts | Remote | wraps, valueFlags: "-b,-c,-D,-E,-e,-F,-i,-J,-L,-l,-m,-o,-p,-R,-S,-W", operands: 1},
		"kubectl":       {kind: Remote, verbs: "exec,run", valueFlags: "-n,--namespace,-c,--container", operands: 1},
		"wsl":           {kind: WSL | wraps, valueFlags: "-d,--distribution,-u,--user,--cd,--shell-type"},
		"docker podman": {kind: Engine | Remote, installs: engineInstalls},
		"mcp-remote":    {kind: node | keepsEnv | inert},
		"npx pnpx":      {kind: Launcher | node | keepsEnv | wraps, valueFlags: npmFlags, scriptFlags: "-c,--call"},
		"bunx":          {kind: Launcher | wraps, valueFlags: "-p,--package"},
		"uvx":           {kind: Launcher | wraps, valueFlags: uvFlags},
		"pipx":          {kind: Launcher, verbs: "run", valueFlags: "--spec,--python", installs: "install,upgrade,upgrade-all,reinstall,inject"},
		"go":            {kind: Launcher, installs: "install,get,mod download,mod tidy"},
		"bun":           {kind: Launcher | Interpreter | packageJSON, verbs: "x", valueFlags: npmFlags, installs: npmInstalls},
		"node nodejs":   {kind: Interpreter | node | keepsEnv, valueFlags: "-r,--require,--import,--loader"},
		"deno":          {kind: Interpreter, installs: "install,add,cache,upgrade"},
		"npm pnpm yarn": {
			kind: Launcher | node | keepsEnv | packageJSON, verbs: "exec,x,dlx", valueFlags: npmFlags, scriptFlags: "-c,--call",
			installs: npmInstalls,
		},
		"uv": {
			kind: Launcher, verbs: "run,tool run,tool uvx", valueFlags: uvFlags,
			installs: "sync,add,lock,venv,pip install,pip sync,tool install,tool upgrade,python install,self update",
		},
		"python pythonw py ruby perl php electron": {kind: Interpreter, valueFlags: "-W,-X"},

		"git hg svn":                          {kind: inert, installs: "pull,fetch,clone,update,up,submodule update,remote update,lfs pull"},
		"pip gem cargo composer playwright":   {kind: inert, installs: "install,update,require,download"},
		"apt apt-get dnf yum apk zypper snap": {kind: inert, installs: "install,add,update,upgrade,refresh"},
		"brew winget choco scoop rustup":      {kind: inert, installs: "install,reinstall,update,upgrade"},
		"dotnet":                              {kind: inert, installs: "restore,tool install,tool update,tool restore"},
		"docker-compose podman-compose":       {kind: inert, installs: "pull,build,up,run"},
		"corepack":                            {kind: wraps, installs: "install,prepare,use,up"},

		"echo printf write-host test [ which where type hash grep pgrep pkill ls cat rm curl wget": {kind: inert},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = p
		}
	}
	return byName
})

// Program is a command's bare name: lower case, without folder or Windows extension.
func Program(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// versioned matches python3.12, pip3 and playwright@latest.
var versioned = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(pythonw?|pip|ruby|php|perl|proxychains)[\d.]+$|^([^@]+)@`)
})

func lookUp(name string) (p program, known bool) {
	if match := versioned().FindStringSubmatch(name); match != nil {
		name = match[1] + match[2]
	}
	p, known = programs()[name]
	return p, known
}

// Is reports whether a command is a well-known program of any of the kinds.
func Is(command string, kinds Kind) bool {
	p, _ := lookUp(Program(command))
	return p.kind&kinds != 0
}

// listed reports whether a list that is parted by commas has an item.
func listed(list, item string) bool {
	return item != "" && !strings.Contains(item, ",") && strings.Contains(","+list+",", ","+item+",")
}

func (p program) takesValue(flag string) bool {
	return listed(p.valueFlags, flag) || listed(p.scriptFlags, flag)
}
