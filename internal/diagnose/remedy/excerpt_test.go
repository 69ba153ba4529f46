package remedy

import (
	"strings"
	"testing"
)

func TestExcerptHasTheErrorAndItsPlace(t *testing.T) {
	internal := strings.Repeat("    at Module._compile (node:internal/modules/cjs/loader:1554:14)\n", 6)
	for name, c := range map[string]struct{ stderr, want string }{
		"nothing": {"", ""},
		"node throws": {
			"/srv/index.js:3\nthrow new Error('no key');\n^\n\nError: no key\n    at Object.<anonymous> (/srv/index.js:3:7)\n" + internal +
				"\nNode.js v22.14.0",
			"/srv/index.js:3\nError: no key",
		},
		"node throws inside itself": {
			"node:fs:441\n    return binding.readFileUtf8(path);\n                   ^\n\nError: ENOENT: no such file, open 'a'\n" +
				"    at Object.readFileSync (node:fs:441:20)\n    at load (/srv/index.js:9:4)\n" + internal + "\nNode.js v22.14.0",
			"/srv/index.js:9\nError: ENOENT: no such file, open 'a'",
		},
		"node has no frame of the server": {
			"node:internal/modules/run:9\n  throw err;\n  ^\n\nError: no package\n" + internal, "Error: no package",
		},
		"python": {
			"Traceback (most recent call last):\n  File \"<frozen runpy>\", line 198, in _run\n  File \"/srv/a.py\", line 2, in <module>\n" +
				"    import b\n  File \"/srv/b.py\", line 7, in <module>\n    keys[0]\nIndexError: list index out of range",
			"/srv/b.py:7\nIndexError: list index out of range",
		},
		"a log": {"one\ntwo\nthree\nfatal: no database\nfour\nfive\nsix", "two\nthree\nfatal: no database\nfour\nfive"},
	} {
		if got := strings.Join(Excerpt(c.stderr), "\n"); got != c.want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}
