package settings

import (
	"strings"
	"testing"

	"mcptray/internal/health/i18n"
)

func TestTheTemplateHasEveryCommentInEveryLanguage(t *testing.T) {
	for _, language := range i18n.Languages() {
		text := templateIn(language)
		if strings.Contains(text, "## \n") || strings.Contains(text, "## {") {
			t.Errorf("a comment is missing in %s:\n%s", language, text)
		}
	}
	equal(t, strings.HasPrefix(templateIn("ru"), "## Настройки mcptray."), true)
}
