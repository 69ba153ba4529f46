package diagnose

var launcherSamples = []sample{
	{" ERR_PNPM_FETCH_404  GET http://r/left: File not found - 404\n\nNo authorization header was set for the request.", "check-package left"},
	{" ERR_PNPM_NO_MATCHING_VERSION  No matching version found for @a/b@9.9 while fetching it from http://r/", "check-version @a/b 9.9"},
	{" ERR_PNPM_META_FETCH_FAIL  GET http://r/a: request to http://r/a failed, reason: connect ECONNREFUSED 127.0.0.1:9", "reach-registry"},
	{" ERR_PNPM_META_FETCH_FAIL  GET https://r/a: request to https://r/a failed, reason: self-signed certificate", "npm-certificate"},
	{"error: No version matching \"9.9\" found for specifier \"a\" (but package exists)\nerror: a@9.9 failed to resolve",
		"check-version a 9.9"},
	{"Resolving dependencies\nerror: ConnectionRefused downloading package manifest a", "reach-registry"},
	{"error: Failed to resolve `--with` requirement\n  cause: Git operation failed\n  cause: failed to fetch into: /c/db", "reach-repository"},
	{"npm error An unknown git error occurred\nnpm error fatal: Could not read from remote repository." + npmLog, "reach-repository"},
	{"error: No solution found\n  cause: Because a was not found in the cache and you require a, we can conclude\n\n" +
		"hint: Packages were unavailable because the network was disabled.", "go-online"},
	{"npm error request to http://r/a failed: cache mode is 'only-if-cached' but no cached response is available.", "go-online"},
	{"mise ERROR Config files in ~/a/mise.toml are not trusted.\nTrust them with `mise trust`.", "mise-trust ~/a/mise.toml"},
	{"You must install or update .NET to run this application.\n\nFramework: 'Microsoft.NETCore.App', version '9.0.0' (x64)",
		"install-dotnet 9.0.0"},
	{"Error: Cannot find module './lib/x'\nRequire stack:\n- /srv/i.js" + nodeEnd, "incomplete-build ./lib/x"},
	{"Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/srv/util' imported from /srv/i.js" + nodeEnd, "incomplete-build /srv/util"},
	{"Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/srv/i.ts' imported from /srv/" + nodeEnd, "check-script /srv/i.ts"},
	{"  File \"/srv/i.js\", line 1\n    const a = 1\n          ^\nSyntaxError: invalid syntax", "name-interpreter node"},
	{"  File \"/srv/a.py\", line 3\n    match kind:\n          ^\nSyntaxError: invalid syntax", "newer-python"},
	{"  File \"/srv/a.py\", line 3\n    match = = 1\n            ^\nSyntaxError: invalid syntax", "crash-in-file a.py:3"},
	{"  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)\n  +-+------- 1 -------\n" +
		"    | ConnectionRefusedError: [Errno 111] Connection refused\n    +-------", "backend-down"},
}

var containerSamples = []sample{
	{"docker: open .env: no such file or directory\n\nRun 'docker run --help' for more information", "relative-file .env"},
	{"docker: --env-file: open /srv/.env: no such file or directory.", "missing-file /srv/.env"},
	{"docker: unknown command: docker mcp\n\nRun 'docker --help' for more information", "docker-plugin mcp"},
	{"docker: 'compose' is not a docker command.", "docker-plugin compose"},
	{"The command 'docker' could not be found in this WSL 2 distro.\nWe recommend to activate the WSL integration", "docker-wsl"},
	{daemon + "network mcp-net not found.", "create-network mcp-net"},
	{daemon + `unable to start container process: exec: "-t": executable file not found in $PATH: unknown`, "image-command -t"},
	{noImage + daemon + `Get "https://r/v2/": x509: certificate signed by unknown authority.`, "docker-certificate"},
	{"Error: initializing source docker://a/b:1: reading manifest 1 in r/a/b: requested access to the resource is denied",
		"pull-denied a/b:1"},
}

var keySamples = []sample{
	{pyStart + "ValueError: No SEARCH_API_KEY found in environment", "set-variable SEARCH_API_KEY"},
	{"Error: environment variable not found: NOTES_TOKEN", "set-variable NOTES_TOKEN"},
	{"Error: No API key provided. Set PAY_SECRET_KEY.", "set-variable PAY_SECRET_KEY"},
	{pyStart + "botocore.exceptions.NoCredentialsError: Unable to locate credentials", "cloud-sign-in"},
	{pyStart + "google.auth.exceptions.DefaultCredentialsError: Your default credentials were not found.", "cloud-sign-in"},
	{"Please provide a database URL as a command-line argument", "check-arguments"},
	{"No CACHE_URL set, using the default\nsegmentation fault", ""},
	{"It crashed. Set LOG_LEVEL to see more.", ""},
}
