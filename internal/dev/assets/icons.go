package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
)

// writeIcons draws web/icon.svg at the sizes that an installed app needs as PNG.
func writeIcons() error {
	var err error
	for _, size := range []int{192, 512} {
		var encoded bytes.Buffer
		err = errors.Join(err, png.Encode(&encoded, icon(size)), write(fmt.Sprintf("icon-%d.png", size), encoded.Bytes()))
	}
	return err
}

// icon measures, in the SVG's units, how far each pixel lies outside the lens and the tile.
func icon(size int) image.Image {
	scale := float64(size) / 32
	coverage := func(distance float64) float64 { return max(0, min(1, 0.5-distance*scale)) }
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for pixel := range size * size {
		x, y := (float64(pixel%size)+0.5)/scale, (float64(pixel/size)+0.5)/scale
		fromCentre := math.Hypot(x-14.5, y-14.5)
		alongHandle := max(20, min(25.5, (x+y)/2))
		lens := coverage(min(math.Abs(fromCentre-7.5)-1.25, fromCentre-2.5, math.Hypot(x-alongHandle, y-alongHandle)-1.5))
		tile := coverage(math.Hypot(max(math.Abs(x-16)-9, 0), max(math.Abs(y-16)-9, 0)) - 7)
		whiten := func(channel float64) uint8 { return uint8(channel + (255-channel)*lens) }
		picture.SetNRGBA(pixel%size, pixel/size, color.NRGBA{R: whiten(0x1f), G: whiten(0x5f), B: whiten(0xbf), A: uint8(255 * tile)})
	}
	return picture
}
