package health

// A Problem is something wrong with a file rather than with one server.
type Problem struct {
	File    string
	Line    int // 0 if it has none
	Reason  Reason
	Project string // set if the file lies in a project, whose problems count only while it is watched
	// Unreadable means that mcptray, or the owning client, gets no servers from the file.
	Unreadable bool
	// Refused means that the client refuses a file that has no servers to lose.
	Refused bool `json:",omitempty"`
}

// A CommentedOut is the id of a DSH row that is only a comment.
type CommentedOut struct {
	ID   string
	File string
}
