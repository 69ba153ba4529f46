package i18n

import (
	"strconv"
	"testing"
	"time"

	"mcptray/internal/health"
)

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlurals(t *testing.T) {
	for noun, counts := range map[string][]int{
		"инструмент": {1, 21, 101, 1001}, "инструмента": {2, 3, 4, 22, 104}, "инструментов": {0, 5, 11, 12, 14, 20, 111, 112, 1000},
	} {
		for _, n := range counts {
			expect(t, Russian.Tools(n), strconv.Itoa(n)+" "+noun)
		}
	}
	for n, want := range map[int]string{0: "0 tools", 1: "1 tool", 2: "2 tools", 11: "11 tools", 21: "21 tools"} {
		expect(t, English.Tools(n), want)
	}
}

func TestAValueIsNeverTakenForAPlace(t *testing.T) {
	expect(t, English.Detail(health.CauseNotFound.With("{quote}{stage}")),
		`command "{quote}{stage}" not found`)
}

func TestDetailsAndHints(t *testing.T) {
	for _, test := range []struct {
		language     Language
		reason       health.Reason
		detail, hint string
	}{
		{English, health.Reason{}, "", ""},
		{Russian, health.Reason{Cause: "from-a-later-release"}, "from-a-later-release", ""},
		{English, health.CauseRefused.With("", 8000),
			"connection refused", "nothing listens on port 8000: start the server"},
		{English, health.Reason{Cause: health.CauseNetwork, Quote: "reset"}, "network error: reset", ""},
		{Russian, health.CauseRPC.With(-1).At(health.StageList).Quoting("boom"),
			"ошибка -1 при запросе инструментов: boom", "посмотрите журнал сервера"},
		{English, health.CauseBadSetting.With("interval", "5m"), `bad value for "interval"; for example: 5m`, ""},
		{English, health.CauseNotFound.With("x"),
			`command "x" not found`, "install it, or give the command's full path"},
		{English, health.CauseHTTP.With(502).At(health.StageHandshake),
			"HTTP 502 in the handshake", "look in the server's log"},
	} {
		expect(t, test.language.Detail(test.reason), test.detail)
		expect(t, test.language.Hint(test.reason), test.hint)
	}
}

func TestDurations(t *testing.T) {
	for d, want := range map[time.Duration][2]string{
		400 * time.Microsecond: {"<1 ms", "<1 мс"},
		412 * time.Millisecond: {"412 ms", "412 мс"}, 2540 * time.Millisecond: {"2.5 s", "2,5 с"}, 90 * time.Second: {"90 s", "90 с"},
		299 * time.Second: {"5 min", "5 мин"}, 149 * time.Minute: {"2 h 29 min", "2 ч 29 мин"},
		3*time.Hour - time.Second: {"3 h", "3 ч"},
	} {
		expect(t, English.Duration(d), want[0])
		expect(t, Russian.Duration(d), want[1])
	}
}

func TestTheSettingChoosesTheLanguage(t *testing.T) {
	expect(t, Choose("ru").Tools(1), "1 инструмент")
	expect(t, Choose("en").Tools(1), "1 tool")
	expect(t, Language("").Tools(1), "1 tool")
}
