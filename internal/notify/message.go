package notify

import (
	"fmt"
	"regexp"
	"strings"
)

// Slack advises at most 4,000 characters in a message; Google Chat allows more.
const (
	maxBodyBytes = 3000
	maxLineBytes = 600
	maxLines     = 20
)

// message puts lines in a code block, in which neither chat formats anything.
func message(headline string, lines []string) string {
	var body strings.Builder
	for i, line := range lines {
		if line = inert(line); len(line) > maxLineBytes {
			line = strings.ToValidUTF8(line[:maxLineBytes], "") + "…"
		}
		if i == maxLines || body.Len()+len(line) > maxBodyBytes {
			fmt.Fprintf(&body, "… and %d more; see the report\n", len(lines)-i)
			break
		}
		body.WriteString(line + "\n")
	}
	return "*gkedrift: " + headline + "*\n```\n" + body.String() + "```"
}

var (
	// Both chats write mentions and links in angle brackets. They share no
	// escape, so look-alikes stand in.
	lookAlikes  = strings.NewReplacer("<", "‹", ">", "›", "`", "'", "&", "＆")
	bareMention = regexp.MustCompile(`\B@`)
)

func inert(text string) string { return bareMention.ReplaceAllString(lookAlikes.Replace(text), "＠") }
