package i18n

// Said by login about an app of the user's own.
const (
	TypeSecret       Phrase = "sign-in.type-secret"
	AppOnlyByID      Phrase = "sign-in.only-by-id"
	SecretWithoutApp Phrase = "sign-in.secret-without-app"
	ReturnsTo        Phrase = "sign-in.returns-to"
)
