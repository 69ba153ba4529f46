// Command gen draws mcptray's icons. Run it through go generate ./assets.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"

	ico "github.com/sergeymakinen/go-ico"
)

// Shapes are drawn on a 16 by 16 grid, the smallest size at which they must be clear.
const grid = 16

type point struct{ x, y float64 }

// A shape gives the distance from a point to its edge: negative inside.
type shape func(point) float64

type layer struct {
	shape
	colour color.NRGBA
}

func disc(centre point, radius float64) shape {
	return func(p point) float64 { return math.Hypot(p.x-centre.x, p.y-centre.y) - radius }
}

// stroke is a line through the points, with round ends and joins.
func stroke(width float64, points ...point) shape {
	return func(p point) float64 {
		nearest := math.Inf(1)
		for i, b := range points[1:] {
			a := points[i]
			dx, dy := b.x-a.x, b.y-a.y
			along := max(0, min(1, ((p.x-a.x)*dx+(p.y-a.y)*dy)/(dx*dx+dy*dy)))
			nearest = min(nearest, math.Hypot(p.x-a.x-along*dx, p.y-a.y-along*dy))
		}
		return nearest - width/2
	}
}

// rounded is a convex polygon, given clockwise, grown by a radius.
func rounded(radius float64, corners ...point) shape {
	corners = append(corners, corners[0])
	outline := stroke(2*radius, corners...)
	return func(p point) float64 {
		for i, b := range corners[1:] {
			if a := corners[i]; (b.x-a.x)*(p.y-a.y) < (b.y-a.y)*(p.x-a.x) {
				return outline(p)
			}
		}
		return -radius
	}
}

func ring(centre point, radius, width float64) shape {
	return func(p point) float64 { return math.Abs(disc(centre, radius)(p)) - width/2 }
}

// The colours have at least 3:1 contrast with a dark panel; amber gets a darker rim for light ones.
var (
	green = color.NRGBA{0x1f, 0xa3, 0x4f, 0xff}
	amber = color.NRGBA{0xff, 0xb8, 0x1c, 0xff}
	rim   = color.NRGBA{0xb8, 0x78, 0x00, 0xff}
	red   = color.NRGBA{0xe5, 0x39, 0x35, 0xff}
	grey  = color.NRGBA{0x86, 0x8c, 0x94, 0xff}
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	ink   = color.NRGBA{0x20, 0x26, 0x2e, 0xff}
	mint  = color.NRGBA{0x4a, 0xde, 0x80, 0xff}

	middle   = point{8, 8}
	triangle = []point{{8, 2.2}, {14.3, 13.5}, {1.7, 13.5}}
	square   = []point{{3.5, 3.5}, {12.5, 3.5}, {12.5, 12.5}, {3.5, 12.5}}
)

var icons = map[string][]layer{
	"ok": {{disc(middle, 7.6), green}, {stroke(2, point{4.5, 8.4}, point{7, 10.9}, point{11.6, 5.6}), white}},
	"warn": {
		{rounded(1.6, triangle...), rim}, {rounded(1, triangle...), amber},
		{stroke(2, point{8, 5.8}, point{8, 9.2}), ink}, {disc(point{8, 12.2}, 1.15), ink},
	},
	"dead": {
		{rounded(2.7, square...), red},
		{stroke(2, point{5.1, 5.1}, point{10.9, 10.9}), white}, {stroke(2, point{10.9, 5.1}, point{5.1, 10.9}), white},
	},
	"idle": {{ring(middle, 6.5, 2), grey}, {stroke(2, point{5.5, 8}, point{10.5, 8}), grey}},
	"app": {
		{rounded(3.6, square...), ink},
		{stroke(1.2, point{2.6, 8.4}, point{5, 8.4}, point{6.7, 3.9}, point{9.2, 12.2}, point{10.9, 8.4}, point{13.4, 8.4}), mint},
	},
}

// draw samples each pixel 8 by 8 times. With hardEdge a pixel is either opaque or clear.
func draw(layers []layer, size int, hardEdge bool) image.Image {
	const samples = 8
	canvas := image.NewNRGBA(image.Rect(0, 0, size, size))
	for pixel := range size * size {
		x, y := pixel%size, pixel/size
		var r, g, b, hits int
		for sample := range samples * samples {
			scale := float64(grid) / float64(size*samples)
			p := point{(float64(x*samples+sample%samples) + 0.5) * scale, (float64(y*samples+sample/samples) + 0.5) * scale}
			var top color.NRGBA
			for _, l := range layers {
				if l.shape(p) <= 0 {
					top = l.colour
				}
			}
			if top.A > 0 {
				r, g, b, hits = r+int(top.R), g+int(top.G), b+int(top.B), hits+1
			}
		}
		alpha := hits * 255 / (samples * samples)
		if hardEdge {
			alpha = alpha / 128 * 255
		}
		if alpha > 0 {
			canvas.SetNRGBA(x, y, color.NRGBA{uint8(r / hits), uint8(g / hits), uint8(b / hits), uint8(alpha)})
		}
	}
	return canvas
}

func main() {
	for name, layers := range icons {
		// The Linux tray garbles half-transparent pixels, so that image is large and
		// hard-edged, and the panel smooths it as it scales it down.
		large, sizes := draw(layers, 64, true), []int{16, 20, 24, 32, 48}
		if name == "app" {
			large, sizes = draw(layers, 256, false), append(sizes, 256)
		}
		var images []image.Image
		for _, size := range sizes {
			images = append(images, draw(layers, size, false))
		}
		var asPNG, asICO bytes.Buffer
		must(png.Encode(&asPNG, large))
		must(ico.EncodeAll(&asICO, images))
		must(os.WriteFile(fmt.Sprintf("icons/%s.png", name), asPNG.Bytes(), 0o644))
		must(os.WriteFile(fmt.Sprintf("icons/%s.ico", name), asICO.Bytes(), 0o644))
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
