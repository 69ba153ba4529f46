package spec

import "slices"

// A ToolFilter is an entry's own choice among its server's tools. The zero value admits all.
type ToolFilter struct {
	Only   []string // nil if the entry has no such list
	Except []string
}

// Admits reports whether the client offers the tool to its model.
func (f ToolFilter) Admits(name string) bool {
	return (f.Only == nil || slices.Contains(f.Only, name)) && !slices.Contains(f.Except, name)
}

// AtLeast is how many of so many tools are admitted for certain, whatever their names.
func (f ToolFilter) AtLeast(listed int) int {
	if f.Only != nil {
		return 0
	}
	return max(0, listed-len(f.Except))
}

// A ToolRule is something that a client, or the model behind it, demands of each tool.
type ToolRule struct {
	Kind  ToolRuleKind
	Form  string // the name that the client makes for its model, of {server} and {tool}
	Limit int
	// Doubtful makes a breach a note: it depends on the model, or on the client's version.
	Doubtful bool
	Source   string // where the rule is known from
}

// A ToolRuleKind says what a rule demands.
type ToolRuleKind uint8

// The kinds of rule.
const (
	PlainName          ToolRuleKind = iota + 1 // letters, digits, _ and -
	NameLength                                 // Form has at most Limit characters
	CombinedNameLength                         // so have the server's and the tool's names together
	PlainParameters                            // up to 64 letters, digits, _, - and dots
	NoRootUnion                                // no oneOf, anyOf or allOf at the top of the input schema
	ArraysHaveItems
	ValidSchema
)

// A ToolLimit is the most tools that a client takes from all its servers together. The zero value is no limit.
type ToolLimit struct {
	Most     int
	Doubtful bool
	Source   string
}

// Flaws are a set of ways in which a tool's definition departs from the specification. Clients differ in which they take.
// Those of the clients that can be run are measured by the test against real clients.
type Flaws uint16

// The flaws.
const (
	NoInput         Flaws = 1 << iota // inputSchema is absent, or no object
	UntypedInput                      // its type is absent, or not "object"
	WrongProperties                   // its properties are not a map of schemas, or required is not a list of names
	LooseInput                        // properties or required is null, or a property is just true
	BadOutput                         // outputSchema is null, or does not describe an object
	WrongOutput                       // it is no schema at all
	DanglingRef                       // a $ref in outputSchema leads nowhere
	NullField                         // an optional field is null
	WrongField                        // an optional field has a value of another type
	NoName                            // no client can take this one

	AnyFlaw = NoName - 1
)
