package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/gkedrift/gkedrift/internal/model"
	"github.com/gkedrift/gkedrift/internal/tui/detail"
	"github.com/gkedrift/gkedrift/internal/tui/tree"
)

type historyState struct {
	// read is nil when there is no way to read any.
	read map[string]model.History
	// cancel is set while a project is being read.
	cancel context.CancelFunc
}

type historyMsg struct {
	estate  *tree.Estate
	project string
	history model.History
}

func (e *explorer) resetHistory() {
	if e.history.cancel != nil {
		e.history.cancel()
	}
	if e.opts.History != nil {
		e.history = historyState{read: map[string]model.History{}}
	}
}

// readHistory starts on a project that the open tab lacks. It reads one at a
// time, so that scrolling past many projects does not spend the log's quota.
func (e *explorer) readHistory() tea.Cmd {
	node := e.list.current()
	if node == nil || e.history.read == nil || e.history.cancel != nil {
		return nil
	}
	for _, project := range detail.Projects(e.tab, e.estate, node) {
		if _, read := e.history.read[project]; read {
			continue
		}
		var resources []model.Resource
		for _, resource := range e.estate.Report.Resources {
			if resource.ID.Project() == project {
				resources = append(resources, resource)
			}
		}
		ctx, cancel := context.WithCancel(e.ctx)
		e.history.cancel = cancel
		estate := e.estate
		return func() tea.Msg {
			defer cancel()
			return historyMsg{estate, project, e.opts.History(ctx, project, resources)}
		}
	}
	return nil
}

// historyRead puts the attributions into the report, so that exports have them too.
func (e *explorer) historyRead(msg historyMsg) {
	if msg.estate != e.estate {
		return
	}
	e.history.read[msg.project], e.history.cancel = msg.history, nil
	for _, explained := range msg.history.Resources {
		node := e.estate.Find(explained.ID)
		if node == nil {
			continue
		}
		attribute(&node.Resource.Attribution, explained.Attribution)
		for i := range min(len(explained.Changes), len(node.Resource.Changes)) {
			attribute(&node.Resource.Changes[i].Attribution, explained.Changes[i].Attribution)
		}
	}
}

// attribute never forgets a name that the scan itself found.
func attribute(have *model.Attribution, found model.Attribution) {
	if found.By != nil || have.By == nil {
		*have = found
	}
}
