package tui

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/report"
	"github.com/gkedrift/gkedrift/internal/tui/detail"
	"github.com/gkedrift/gkedrift/internal/tui/tree"
)

// clip copies through OSC 52, which reaches the user's own machine over SSH.
func (e *explorer) clip(what, text string) tea.Cmd {
	e.tell("Copied " + what + ".")
	return tea.SetClipboard(text)
}

func (e *explorer) copyRow() tea.Cmd { return e.copyMarkdown(e.rowReport()) }

func (e *explorer) copyList() tea.Cmd { return e.copyMarkdown(e.listReport()) }

func (e *explorer) copyMarkdown(part *model.Report) tea.Cmd {
	var text strings.Builder
	if err := report.Write(&text, report.Markdown, part); err != nil {
		e.refuse("Nothing was copied: " + err.Error())
		return nil
	}
	return e.clip("a Markdown summary of "+display.Count(len(part.Resources), "resource"), text.String())
}

func (e *explorer) copyItem() tea.Cmd {
	node := e.list.current()
	if item := e.detail.current(); item != nil && e.tab == detail.Fix {
		return e.clip("the "+item.Noun, item.Text)
	}
	if node == nil || node.Resource == nil {
		e.refuse("Move to a resource to copy its address.")
		return nil
	}
	name := display.Safe(cmp.Or(node.Resource.Address, string(node.ID)))
	return e.clip(name, name)
}

func (e *explorer) copyIgnoreRule() tea.Cmd {
	node := e.list.current()
	var path model.Path
	switch item := e.detail.current(); {
	case node == nil || e.opts.IgnoreRule == nil:
	case node.Role == tree.Group && groupChange(node) != nil:
		path = groupChange(node).Path
		return e.clip("an ignore rule for "+string(path)+" on every resource", e.opts.IgnoreRule("", path))
	case node.Resource == nil:
	case item != nil && item.Path != "":
		path = item.Path
	case node.Change != nil:
		path = node.Change.Path
	case node.Resource.Status == model.Drifted && len(node.Resource.Drift()) > 0:
		path = slices.MaxFunc(node.Resource.Drift(), func(a, b model.Change) int { return a.Severity.Compare(b.Severity) }).Path
	case node.Resource.Status.IsFinding():
		return e.clip("an ignore rule for all of "+node.ID.Name(), e.opts.IgnoreRule(node.ID, ""))
	}
	if path == "" {
		e.refuse("Move to a change, or to a missing or unmanaged resource, to copy an ignore rule.")
		return nil
	}
	return e.clip("an ignore rule for "+string(path), e.opts.IgnoreRule(node.ID, path))
}

// rowReport holds the resource under the cursor, or those under a heading.
func (e *explorer) rowReport() *model.Report {
	switch node := e.list.current(); {
	case node == nil:
		return e.listReport()
	case node.Resource != nil:
		return e.excerpt(slices.Values([]*tree.Node{node}))
	default:
		return e.excerpt(node.All())
	}
}

// listReport holds what the filter and the a key admit, folded away or not.
func (e *explorer) listReport() *model.Report { return e.excerpt(slices.Values(e.list.Admitted)) }

// excerpt narrows the report to some resources. It keeps the errors, and says
// so when it leaves a finding out, lest a part be taken for a clean whole.
func (e *explorer) excerpt(nodes iter.Seq[*tree.Node]) *model.Report {
	wanted := map[*model.Resource]bool{}
	for node := range nodes {
		wanted[node.Resource] = true
	}
	whole := e.estate.Report
	part := *whole
	part.Resources = []model.Resource{}
	for i := range whole.Resources {
		if wanted[&whole.Resources[i]] {
			part.Resources = append(part.Resources, whole.Resources[i])
		}
	}
	if left := e.estate.Summary.Findings - part.Summary().Findings; left > 0 {
		part.Resolved, part.Carried = nil, nil
		part.Warnings = append(slices.Clip(whole.Warnings), model.Problem{
			Message: fmt.Sprintf("this excerpt leaves out %s of the scan", display.Count(left, "finding")),
			Cure:    "export everything for the whole report",
		})
	}
	return &part
}
