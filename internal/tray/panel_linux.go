package tray

import (
	"fmt"
	"log"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"
)

const (
	menuPath      = "/StatusNotifierItem/menu"
	menuInterface = "com.canonical.dbusmenu"
)

// A panel is systray's menu, with what GNOME and KDE need beyond it.
type panel struct {
	root
	state    *menuState
	submenus []int32
	isGNOME  atomic.Bool
	// hostSeen: something has shown the icon, on any bus. warned: the user was told that nothing does.
	hostSeen, warned bool

	mu     sync.Mutex // systray loses an icon or tooltip that is set while it joins a bus
	icon   []byte
	repeat *time.Timer
}

func (p *panel) dialect() dialect {
	if p.isGNOME.Load() {
		return gnomeShell
	}
	return dbusMenu
}

// join has systray export its icon and menu, as they stand, on a new connection.
func (p *panel) join(bus *dbus.Conn) {
	p.detectHost(bus)
	p.mu.Lock()
	defer p.mu.Unlock()
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
}

// detectHost finds out what shows the icon now, and reports whether anything does.
func (p *panel) detectHost(bus *dbus.Conn) bool {
	owner := ownerOf(bus, watcherName)
	p.hostSeen = p.hostSeen || owner != ""
	p.isGNOME.Store(owner != "" && owner == ownerOf(bus, "org.gnome.Shell"))
	p.state.closed(0) // which also has the labels spelled anew
	return owner != ""
}

func ownerOf(bus *dbus.Conn, name string) (owner string) {
	_ = bus.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, name).Store(&owner) // an error means that it has none
	return owner
}

func (p *panel) setTooltip(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.root.setTooltip(text)
}

func (p *panel) setIcon(icon []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.icon = icon
	p.sendIconLocked(time.Second)
}

// sendIconLocked sends the icon, and to GNOME a few times more: it drops an icon that comes while it is loading another.
func (p *panel) sendIconLocked(pause time.Duration) {
	const longestPause = 10 * time.Second
	if p.repeat != nil {
		p.repeat.Stop()
	}
	if pause <= longestPause {
		p.repeat = time.AfterFunc(pause, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.isGNOME.Load() {
				p.sendIconLocked(3 * pause)
			}
		})
	}
	defer func() { // systray panics while the bus is away, but has kept the icon for the next one
		if cause := recover(); cause != nil {
			log.Printf("tray: %v", cause)
		}
	}()
	p.root.setIcon(p.icon)
}

// announceSubmenus has the panel read every submenu while the menu opens. systray names only the top level in its
// signals, so Plasma would read a submenu once, and only after it had placed it, still empty, on the screen.
func (p *panel) announceSubmenus(bus *dbus.Conn) {
	if p.isGNOME.Load() { // it reads everything at any signal
		return
	}
	var revision uint32
	_ = bus.Object(bus.Names()[0], menuPath).StoreProperty(menuInterface+".Version", &revision) // Plasma does not look at it
	for _, id := range p.submenus {
		if err := bus.Emit(menuPath, menuInterface+".LayoutUpdated", revision, id); err != nil {
			return
		}
	}
}

// submenuIDs gives the ids by which a panel knows the rows that have submenus. systray shows an id only in a row's String.
func submenuIDs(s *screen) (ids []int32) {
	for slot := range slotsOf(s.pools) {
		made, isRow := slot.widget.(row)
		if !isRow || slot.submenu == nil {
			continue
		}
		var id int32
		if _, err := fmt.Sscanf(made.item.String(), "MenuItem[%d", &id); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
