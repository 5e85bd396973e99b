package notify

import (
	"fmt"
	"regexp"
	"strings"
)

// Slack advises at most 4,000 characters in a message; Google Chat allows more.
const (
	maxNewsBytes    = 2600
	maxSummaryBytes = 900
	maxLineBytes    = 500
	maxLines        = 15
)

// message puts its lines in a code block, in which neither chat formats anything.
func message(headline string, news, summary []string) string {
	body := paragraph(news, maxNewsBytes)
	if len(summary) > 0 {
		body += "\n" + paragraph(summary, maxSummaryBytes)
	}
	return "*gkedrift: " + headline + "*\n```\n" + body + "```"
}

func paragraph(lines []string, maxBytes int) string {
	var text strings.Builder
	for i, line := range lines {
		if line = inert(line); len(line) > maxLineBytes {
			line = strings.ToValidUTF8(line[:maxLineBytes], "") + "…"
		}
		if i == maxLines || text.Len()+len(line) > maxBytes {
			fmt.Fprintf(&text, "… and %d more; see the report\n", len(lines)-i)
			break
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

var (
	// Both chats write mentions and links in angle brackets. They share no
	// escape, so look-alikes stand in.
	lookAlikes  = strings.NewReplacer("<", "‹", ">", "›", "`", "'", "&", "＆")
	bareMention = regexp.MustCompile(`\B@`)
)

func inert(text string) string { return bareMention.ReplaceAllString(lookAlikes.Replace(text), "＠") }
