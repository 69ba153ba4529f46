package i18n

// Fix introduces the command that mends a failure. Its place is {fix}.
const Fix Phrase = "common.fix"
