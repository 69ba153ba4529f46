package tray

import (
	"sync"
	"time"
)

// A depth is how far the user has gone into the menu.
type depth int

const (
	closed    depth = iota
	inMenu          // rows may be reworded, but not moved
	inSubmenu       // nothing may change: GNOME would close the submenu
)

const (
	// longestOpen is how long the menu counts as open if the desktop never reports that it has closed.
	longestOpen = time.Minute
	// clickDelay is how long after the menu has closed its click may still arrive.
	clickDelay = 300 * time.Millisecond
)

// A menuState knows whether the menu is open, so that no row moves under the pointer. It is safe for concurrent use.
type menuState struct {
	changed chan struct{}

	mu          sync.Mutex
	menuOpen    bool
	submenuOpen int32 // its id, or 0
	depth       depth
	until       time.Time
}

func newMenuState() *menuState { return &menuState{changed: make(chan struct{}, 1)} }

// now gives the depth, and when it lapses.
func (m *menuState) now() (depth, time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !time.Now().Before(m.until) {
		return closed, time.Time{}
	}
	return m.depth, m.until
}

// opened notes that the menu, whose id is 0, or a submenu has opened.
func (m *menuState) opened(id int32, atMost time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.submenuOpen, m.depth, m.until = id, inSubmenu, time.Now().Add(atMost)
	if id == 0 {
		m.menuOpen, m.depth = true, inMenu
	}
	trySend(m.changed)
}

// closed is the reverse of opened. Xfce tells only of submenus.
func (m *menuState) closed(id int32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case id != 0 && id != m.submenuOpen:
		return
	case id != 0 && m.menuOpen:
		m.depth = inMenu
	default:
		m.menuOpen, m.depth, m.until = false, inSubmenu, time.Now().Add(clickDelay)
	}
	m.submenuOpen = 0
	trySend(m.changed)
}

// trySend sends without blocking.
func trySend(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
