package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/gkedrift/gkedrift/internal/model"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

func renderHTML(out *bytes.Buffer, r *model.Report) error {
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	// Browsers hash a script after making its line ends LF, whatever a checkout made of them.
	script := strings.ReplaceAll(pageScript, "\r\n", "\n")
	digest := sha256.Sum256([]byte(script))
	return page.Execute(out, struct {
		outline
		Tone       string
		Style      template.CSS
		Script     template.JS
		ScriptHash string
	}{newOutline(r), tone(r), template.CSS(pageStyle), template.JS(script), base64.StdEncoding.EncodeToString(digest[:])})
}

// tone picks the colour of the headline's bar.
func tone(r *model.Report) string {
	s := r.Summary()
	switch {
	case !complete(r) || len(r.States) == 0 || s.ByStatus[model.Unknown] > 0:
		return "unsure"
	case s.Findings+s.KnownCritical > 0:
		return "bad"
	}
	return "good"
}
