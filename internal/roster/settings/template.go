package settings

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mcptray/internal/health/i18n"
)

//go:embed template.yaml
var template string

// commentPlace stands for a comment in the user's language.
var commentPlace = regexp.MustCompile(`(?m)^## \{[\w-]+\}`)

func templateIn(language i18n.Language) string {
	return commentPlace.ReplaceAllStringFunc(template, func(place string) string {
		comment := language.SettingsComment(strings.Trim(place, "# {}"))
		return "## " + strings.ReplaceAll(comment, "\n", "\n## ")
	})
}

// Create writes a file with every setting commented out, unless there is one already.
func Create(path string, language i18n.Language) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(templateIn(language))
	return errors.Join(err, file.Close())
}
