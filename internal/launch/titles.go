package launch

import (
	"slices"
	"strings"
)

// Titles gives the ways in which the line may show in the process table: as written, and as each command that it turns into.
// A word that only running the line would tell has a "$" in it.
func (p Parsed) Titles() (titles [][]string) {
	for _, c := range p.Commands {
		// A launcher stays as its command's parent, but for pipx.
		if c.auxiliary || c.behind&Remote != 0 || c.behind&Launcher != 0 && c.parent.Program != "pipx" {
			continue
		}
		words := c.words.texts()
		for i, w := range c.words {
			if w.open && !strings.ContainsAny(w.text, "$%") {
				words[i] = "$"
			}
		}
		if end := strings.IndexAny(words[0], "[=<>~@"); end > 0 && c.behind&Launcher != 0 { // pkg[extra]==1.0
			words[0] = words[0][:end]
		}
		titles = append(titles, words)
		switch args := words[1:]; c.Program {
		case "npx":
			own, _ := c.wrapped()
			titles = append(titles, slices.Concat([]string{"npm", "exec"}, args[len(own):]))
		case "npm":
			titles = append(titles, c.npmTitle(args))
		case "uvx":
			titles = append(titles, slices.Concat([]string{"uv", "tool", "uvx"}, args))
		case "bunx":
			titles = append(titles, slices.Concat([]string{"bun", "x"}, args))
		}
	}
	return titles
}

// npmTitle keeps what is not a flag, and all that follows "--".
func (c *Command) npmTitle(args []string) []string {
	title := []string{"npm"}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(title, args[i+1:]...)
		case c.takesValue(arg):
			i++
		case !strings.HasPrefix(arg, "-"):
			title = append(title, arg)
		}
	}
	return title
}
