package spec

// A Log says where a client records its connections to servers, and what the lines mean.
type Log struct{}
