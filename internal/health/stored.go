package health

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"
)

// storedReason is a Reason or a Remedy in the state folder. Arguments are stored without their names, so the order
// of the names in a row is a format: a number goes to Number, and the others to Subject, Text and Extra.
type storedReason struct {
	Cause   Cause         `json:"cause,omitempty"`
	Advice  Advice        `json:"advice,omitempty"`
	Stage   Stage         `json:"stage,omitempty"`
	Subject string        `json:"subject,omitempty"`
	Text    string        `json:"text,omitempty"` // the quote, unless there is a second argument
	Extra   string        `json:"extra,omitempty"`
	Number  int           `json:"number,omitempty"`
	Wait    time.Duration `json:"wait,omitempty"`
	Fix     string        `json:"fix,omitempty"`
	digits  string        // Number as an argument
}

func isNumber(name string) bool {
	return slices.Contains([]string{"code", "status", "port", "pid", "limit"}, name)
}

// places gives the field that holds each argument, and the one that holds the quote.
func (s *storedReason) places(names []string) (args []*string, quote *string) {
	free := []*string{&s.Subject, &s.Text, &s.Extra, new(string)}
	for _, name := range names {
		if isNumber(name) {
			args = append(args, &s.digits)
		} else {
			args, free = append(args, free[0]), free[1:]
		}
	}
	if free[0] == &s.Subject {
		return args, &s.Text
	}
	return args, free[0]
}

func (s *storedReason) put(names []string, args arguments, quote string) ([]byte, error) {
	places, quotePlace := s.places(names)
	for i, place := range places {
		*place = args[i]
	}
	*quotePlace = quote
	s.Number, _ = strconv.Atoi(s.digits)
	return json.Marshal(s)
}

func (s *storedReason) take(names []string) (args arguments, quote string) {
	s.digits = strconv.Itoa(s.Number)
	places, quotePlace := s.places(names)
	for i, place := range places {
		args[i] = *place
	}
	return args, *quotePlace
}

// MarshalJSON writes the stored form.
func (r Reason) MarshalJSON() ([]byte, error) {
	return (&storedReason{Cause: r.Cause, Stage: r.Stage, Wait: r.Wait}).put(causes[r.Cause].args, r.args, r.Quote)
}

// UnmarshalJSON reads the stored form.
func (r *Reason) UnmarshalJSON(data []byte) error {
	var stored storedReason
	err := json.Unmarshal(data, &stored)
	*r = Reason{Cause: stored.Cause, Stage: stored.Stage, Wait: stored.Wait}
	r.args, r.Quote = stored.take(causes[r.Cause].args)
	return err
}

// MarshalJSON writes the stored form.
func (r Remedy) MarshalJSON() ([]byte, error) {
	return (&storedReason{Advice: r.Advice, Fix: r.Fix}).put(adviceArgs[r.Advice], r.args, "")
}

// UnmarshalJSON reads the stored form.
func (r *Remedy) UnmarshalJSON(data []byte) error {
	var stored storedReason
	err := json.Unmarshal(data, &stored)
	*r = Remedy{Advice: stored.Advice, Fix: stored.Fix}
	r.args, _ = stored.take(adviceArgs[r.Advice])
	return err
}
