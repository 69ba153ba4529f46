package launch

import (
	"strings"
	"testing"
)

func BenchmarkParse(b *testing.B) {
	files := map[string]string{"/home/start.sh": strings.Repeat("[ -f \"$HOME/a\" ] && export A=$(cat a)\n", 20) + "exec npx -y pkg"}
	for _, text := range []string{"npx -y pkg", `doppler run -- sh -c "docker run -i --rm img"`, "./start.sh"} {
		words := lineOf(text).phrase().texts()
		b.Run(text, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				parseAmong(files, words)
			}
		})
	}
}
