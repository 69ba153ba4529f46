//go:build e2e && linux

package desktoptest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/testkit/mcptest"
)

// A Colour is what the tray icon mostly is.
type Colour string

// The colours. None is a grey icon, or no icon.
const (
	None  Colour = "no colour"
	Green Colour = "green"
	Amber Colour = "amber"
	Red   Colour = "red"
)

// IconColour reads the first icon from the screen's own pixels.
func (d *Desktop) IconColour() Colour {
	d.t.Helper()
	around := image.Rect(-16, -16, 16, 16).Add(d.icon)
	shot, err := png.Decode(bytes.NewReader(d.capture(around)))
	if err != nil {
		d.t.Fatal(err)
	}
	const enough, high, low = 60, 0x9000, 0x6000
	pixels := map[Colour]int{}
	for i := range 32 * 32 {
		colour := None
		switch r, g, b, _ := shot.At(i%32, i/32).RGBA(); {
		case b > low:
		case r > high && g > high:
			colour = Amber
		case r > high && g < low:
			colour = Red
		case g > high && r < low:
			colour = Green
		}
		if pixels[colour]++; colour != None && pixels[colour] == enough {
			return colour
		}
	}
	return None
}

// AwaitIcon waits for the icon to have a colour.
func (d *Desktop) AwaitIcon(colour Colour) {
	d.t.Helper()
	defer func() {
		if d.t.Failed() {
			d.Save("failure", image.Rectangle{})
		}
	}()
	mcptest.Eventually(d.t, "the icon is "+string(colour), func() bool { return d.IconColour() == colour })
}

// ShotsVariable names a folder to keep screenshots in.
const ShotsVariable = "MCPTRAY_SHOTS"

// capture gives a part of the screen as PNG; all of it for an empty rectangle.
func (d *Desktop) capture(part image.Rectangle) []byte {
	d.t.Helper()
	crop := fmt.Sprintf("%dx%d+%d+%d", part.Dx(), part.Dy(), part.Min.X, part.Min.Y)
	return d.Run("import", "-silent", "-window", "root", "-crop", crop, "+repage", "-strip", "png:-")
}

// Save keeps a picture of a part of the screen, or of all of it for an empty rectangle, if screenshots are wanted.
func (d *Desktop) Save(name string, part image.Rectangle) {
	d.t.Helper()
	dir := os.Getenv(ShotsVariable)
	if dir == "" {
		return
	}
	time.Sleep(time.Second) // until it has been painted
	if err := os.MkdirAll(dir, 0o700); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, name+".png"), d.capture(part), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

// Screenshot opens the menu, presses keys and saves the screen, if screenshots are wanted.
func (d *Desktop) Screenshot(name string, keys ...string) {
	if os.Getenv(ShotsVariable) == "" {
		return
	}
	d.OpenMenu()
	time.Sleep(time.Second)
	d.Press(keys...)
	d.Save(name, image.Rectangle{})
	d.Press("Escape", "Escape")
}

// OpenMenu clicks the icon.
func (d *Desktop) OpenMenu() { d.click(d.icon, d.menuButton) }

// Point moves the pointer.
func (d *Desktop) Point(at image.Point) {
	d.Run("xdotool", "mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "sleep", "0.3")
}

func (d *Desktop) click(at image.Point, button string) {
	d.Point(at)
	d.Run("xdotool", "click", button)
}

// Press presses keys, one after another.
func (d *Desktop) Press(keys ...string) {
	for _, key := range keys {
		d.Run("xdotool", "key", key, "sleep", "0.3")
	}
}

const notificationsName = "org.freedesktop.Notifications"

// Notifications gives all that the daemon has shown, oldest first, as "title | body". It closes them.
func (d *Desktop) Notifications() (shown []string) {
	d.t.Helper()
	dunst := d.Bus.Object(notificationsName, "/org/freedesktop/Notifications")
	var history []map[string]dbus.Variant
	dunst.Call("org.dunstproject.cmd0.NotificationCloseAll", 0)
	if err := dunst.Call("org.dunstproject.cmd0.NotificationListHistory", 0).Store(&history); err != nil {
		d.t.Fatal(err)
	}
	for _, item := range history {
		var title, body string
		_, _ = item["summary"].Store(&title), item["body"].Store(&body)
		shown = append([]string{title + " | " + body}, shown...)
	}
	return shown
}
