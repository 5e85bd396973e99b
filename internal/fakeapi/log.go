package fakeapi

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gkedrift/gkedrift/internal/model"
)

type logEntry struct {
	item
	project string
	time    time.Time
}

// lowerBound is the only clause of a filter that is honoured.
var lowerBound = regexp.MustCompile(`timestamp\s*>=?\s*"([^"]+)"`)

// newLog orders entries oldest first.
func newLog(entries []model.Tree) []logEntry {
	log := make([]logEntry, len(entries))
	for i, entry := range entries {
		log[i].body = encode(entry)
		log[i].project, _, _ = strings.Cut(strings.TrimPrefix(model.GetString(entry, "logName"), "projects/"), "/")
		log[i].time, _ = time.Parse(time.RFC3339, model.GetString(entry, "timestamp"))
	}
	slices.SortStableFunc(log, func(a, b logEntry) int { return a.time.Compare(b.time) })
	return log
}

func (s *Server) listLog(body io.Reader) reply {
	var request struct {
		ResourceNames              []string
		Filter, OrderBy, PageToken string
		PageSize                   int
	}
	if err := json.NewDecoder(body).Decode(&request); err != nil {
		return refusal(http.StatusBadRequest, "Invalid JSON payload received.")
	}
	var since time.Time
	if match := lowerBound.FindStringSubmatch(request.Filter); match != nil {
		since, _ = time.Parse(time.RFC3339, match[1])
	}
	projects := map[string]bool{}
	for _, name := range request.ResourceNames {
		project, known := s.projectIDs[strings.TrimPrefix(name, "projects/")]
		if !known {
			return forbidden(name)
		}
		projects[project] = true
	}
	var entries []item
	for _, entry := range s.log {
		if projects[entry.project] && !entry.time.Before(since) {
			entries = append(entries, entry.item)
		}
	}
	if strings.HasSuffix(request.OrderBy, "desc") {
		slices.Reverse(entries)
	}
	entries, next := s.page(entries, request.PageSize, request.PageToken)
	return listing("entries", entries, next)
}
