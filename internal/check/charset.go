package check

import (
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/probe"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// charsets are what programs write to a pipe on Russian Windows. Given all that it knows to choose from, the library takes
// cmd's shorter messages for Greek or MacCyrillic.
var charsets = map[string]encoding.Encoding{
	consts.UTF16Le:     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	consts.Windows1251: charmap.Windows1251,
	consts.IBM866:      charmap.CodePage866,
}

// toUTF8 decodes a command's output. It goes by lines, since a shell and the program in it may each have their own code page.
func toUTF8(output string) string {
	wide := probe.NewUTF1632Probe()
	wide.ExpectedRatio = 0.08     // of zero bytes: in Russian text only spaces and signs have one
	wide.MinCharsForDetection = 8 // or one stray zero would do
	var decoded strings.Builder
	for line := range strings.Lines(decode(output, wide)) {
		if !utf8.ValidString(line) {
			line = decode(line, new(probe.NewCharSetGroupProbe(consts.NonCjkLangFilter, []probe.Probe{
				probe.NewSingleByteCharSetProbe(probe.NewWindows1251RussianModel(), false, nil),
				probe.NewSingleByteCharSetProbe(probe.NewIBM866RussianModel(), false, nil),
			})))
		}
		decoded.WriteString(line)
	}
	return decoded.String()
}

func decode(text string, detector probe.Probe) string {
	const leastConfidence = 0.2 // the library's own
	detector.Feed([]byte(text))
	if charset := charsets[detector.CharSetName()]; charset != nil && detector.GetConfidence() > leastConfidence {
		text, _ = charset.NewDecoder().String(text) // these decoders replace what they cannot read
	}
	return text
}
