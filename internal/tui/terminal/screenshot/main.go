//go:build unix

// Command screenshot draws the real explorer on the demo as SVG, light and
// dark, into the folder that it is given.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"image/color"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"

	"github.com/gkedrift/gkedrift/internal/tui/terminal"
	"github.com/gkedrift/gkedrift/test/program"
)

const (
	columns, rows         = 150, 32
	cellWidth, cellHeight = 9, 20
	padding               = 12
)

type palette struct{ text, background color.Color }

var palettes = map[string]palette{
	"light": {color.RGBA{0x1f, 0x23, 0x28, 0xff}, color.RGBA{0xfb, 0xfc, 0xfd, 0xff}},
	"dark":  {color.RGBA{0xe2, 0xe8, 0xef, 0xff}, color.RGBA{0x14, 0x18, 0x1e, 0xff}},
}

// strokes draws the frames as lines, since fonts leave gaps between rows.
var strokes = map[string]string{
	"─": "m0 10h9", "│": "m4.5 0v20",
	"╭": "m4.5 20v-5q0-5 4.5-5", "╮": "m4.5 20v-5q0-5-4.5-5", "╰": "m4.5 0v5q0 5 4.5 5", "╯": "m4.5 0v5q0 5-4.5 5",
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: screenshot FOLDER")
	}
	if err := program.With(func(binary string) error { return shootAll(binary, os.Args[1]) }); err != nil {
		log.Fatal(err)
	}
}

func shootAll(binary, folder string) error {
	for name, palette := range palettes {
		if err := shoot(binary, palette, filepath.Join(folder, "explorer-"+name+".svg")); err != nil {
			return err
		}
	}
	return nil
}

func shoot(binary string, p palette, path string) error {
	cmd := exec.Command(binary, "--demo")
	cmd.Dir = filepath.Dir(binary)
	cmd.Env = []string{"TERM=xterm-256color", "COLORTERM=truecolor", "HOME=" + cmd.Dir}
	term, err := terminal.Start(cmd, columns, rows, p.background)
	if err != nil {
		return err
	}
	// Opening Who reads the audit log, which the first tab then shows as well.
	var picture string
	err = errors.Join(term.Type("", "drifted"), term.Type("2", " UTC"), term.Type("1", "address"),
		term.Await(func(screen *vt.Emulator, _ string) bool {
			picture = svg(screen, p)
			return true
		}))
	if err := errors.Join(err, term.Type("q", ""), cmd.Wait()); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(picture), 0o644)
}

func svg(screen *vt.Emulator, p palette) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" `+
		`font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">`+"\n"+
		`<title>The gkedrift explorer on the demo</title><rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n",
		columns*cellWidth+2*padding, rows*cellHeight+2*padding, hex(p.background))
	for y := range rows {
		for x := 0; x < columns; {
			style, start := screen.CellAt(x, y).Style, x
			var cells []string
			for ; x < columns && screen.CellAt(x, y).Style.Equal(&style); x++ {
				cells = append(cells, screen.CellAt(x, y).Content)
			}
			drawRun(&out, cells, style, p, padding+start*cellWidth, padding+y*cellHeight)
		}
		out.WriteByte('\n')
	}
	return out.String() + "</svg>\n"
}

// drawRun places every character by itself, so that the grid holds in any font.
func drawRun(out *strings.Builder, cells []string, style uv.Style, p palette, left, top int) {
	ink, paper, weight := cmp.Or(style.Fg, p.text), style.Bg, ""
	if style.Attrs&uv.AttrReverse != 0 {
		ink, paper = p.background, ink
	}
	if style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	if paper != nil {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, left, top, len(cells)*cellWidth, cellHeight, hex(paper))
	}
	var text, places, lines strings.Builder
	for i, cell := range cells {
		if stroke, isFrame := strokes[cell]; isFrame {
			fmt.Fprintf(&lines, "M%d %d%s", left+i*cellWidth, top, stroke)
		} else if strings.TrimSpace(cell) != "" {
			fmt.Fprintf(&places, "%d ", left+i*cellWidth)
			text.WriteString(html.EscapeString(cell))
		}
	}
	if lines.Len() > 0 {
		fmt.Fprintf(out, `<path d="%s" fill="none" stroke="%s"/>`, &lines, hex(ink))
	}
	if text.Len() > 0 {
		fmt.Fprintf(out, `<text x="%s" y="%d" fill="%s"%s>%s</text>`, strings.TrimSpace(places.String()), top+15, hex(ink), weight, &text)
	}
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
