package settings

import (
	"errors"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
)

// In these tables, a zero value stands for a refusal.

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "5m": 5 * time.Minute, "30": 30 * time.Second, "2.5": 2500 * time.Millisecond, "1": time.Second,
		"": 0, "0": 0, "-5": 0, "999ms": 0, "1h30": 0, "2,5": 0, "5 m": 0, "NaN": 0, "1e400": 0, "999999h": 0,
	} {
		if got, err := ParseDuration(text, time.Second); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestParseListen(t *testing.T) {
	for text, want := range map[string]string{
		"7391": "127.0.0.1:7391", "Localhost:0": "127.0.0.1:0", "[::1]:7391": "[::1]:7391", "127.0.0.2:80": "127.0.0.2:80",
		"": "", "127.0.0.1": "", "127.0.0.1:70000": "",
	} {
		if got, err := ParseListen(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{":7391", "0.0.0.0:7391", "[::]:7391", "192.0.2.1:7391", "example.com:7391"} {
		if _, err := ParseListen(text); !errors.Is(err, ErrNotLoopback) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAnIDRefinesAName(t *testing.T) {
	set := Settings{Servers: map[string]Server{
		"db":        {Interval: time.Minute, Timeout: time.Second, Automatic: new(true)},
		"cursor:db": {Timeout: time.Hour, Automatic: new(false), Ignore: true},
	}}
	equal(t, set.For(spec.Entry{Client: "cursor", Name: "db"}),
		Server{Interval: time.Minute, Timeout: time.Hour, Automatic: new(false), Ignore: true})
	equal(t, set.For(spec.Entry{Client: "zed", Name: "db"}), set.Servers["db"])
	equal(t, set.For(spec.Entry{Client: "cursor", Name: "other"}), Server{})
}
