//go:build !linux && !darwin

package signin

// keyringLocked is never true on Windows, whose credentials open with the session.
func keyringLocked() (bool, error) { return false, nil }
