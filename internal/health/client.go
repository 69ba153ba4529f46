package health

import "cmp"

// A Client is the stable id of an AI client. Package clients declares them.
type Client string

// UnknownClient stands for the client of a named file whose origin cannot be told.
const UnknownClient Client = "config"

var clientTitles = map[Client]string{}

// RegisterClient gives a client its title. Package clients calls it from init, so that what shows a stored id need
// not import the readers.
func RegisterClient(id Client, title string) { clientTitles[id] = title }

// Title is the client's name as its makers write it, or else its id.
func (c Client) Title() string { return cmp.Or(clientTitles[c], string(c)) }
