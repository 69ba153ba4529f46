package signin

import (
	"fmt"
	"sync"

	"github.com/ebitengine/purego"
)

// keychainStatus is SecKeychainGetStatus, which unlike the security command never prompts.
var keychainStatus = sync.OnceValues(func() (call func(keychain uintptr, status *uint32) int32, err error) {
	library, err := purego.Dlopen("/System/Library/Frameworks/Security.framework/Security", purego.RTLD_LAZY)
	if err == nil {
		purego.RegisterLibFunc(&call, library, "SecKeychainGetStatus")
	}
	return call, err
})

// keyringLocked asks about the default keychain. An error means that there is none.
func keyringLocked() (bool, error) {
	call, err := keychainStatus()
	if err != nil {
		return false, err
	}
	const unlockedBit = 1
	var status uint32
	if code := call(0, &status); code != 0 {
		return false, fmt.Errorf("keychain error %d", code)
	}
	return status&unlockedBit == 0, nil
}
