package safetext

import (
	"regexp"
	"strings"
	"sync"
)

// The signs with which chat services write mentions, links and code, and shells substitute commands.
var lookAlikes = strings.NewReplacer("@", "＠", "#", "＃", "<", "‹", ">", "›", "[", "［", "]", "］", "`", "'", "$", "＄", "\\", "＼")

// autoLinked finds the signs by which a chat knows an address in plain text: a scheme's colon, the dots of a host
// or an IP address, and the tilde of a Mattermost channel.
var autoLinked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\pL[\d+.-]*:[^\s.。．｡]|[.。．｡][\pL\pM\p{Cf}]|\d+(?:[.。．｡]\d+){2,}|~\pL|:/`)
})

var unlinked = strings.NewReplacer(":", "∶", ".", "․", "。", "․", "．", "․", "｡", "․", "~", "∼")

// Inert is Text for a chat whose markup is unknown. It reads the same, but can mention nobody and forms no link.
func Inert(text string) string {
	text = lookAlikes.Replace(Text(text))
	for autoLinked().MatchString(text) { // matches may overlap
		text = autoLinked().ReplaceAllStringFunc(text, unlinked.Replace)
	}
	return text
}
