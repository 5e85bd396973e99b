package model

import "time"

// Attribution says who is behind a change, or a missing or unmanaged resource.
type Attribution struct {
	By *Actor `json:"by,omitempty"`
	// ByNote is a sentence for the reader: that the log does not tell, or that
	// a person made what looked automatic. It is empty if the log was not read.
	ByNote string `json:"by_note,omitempty"`
}

// Actor is the maker of a logged call.
type Actor struct {
	Principal string    `json:"principal"`
	Time      time.Time `json:"time"`
	Method    string    `json:"method"`
	// Tool is told from the user agent: console, gcloud, Terraform, GKE and so on.
	Tool string `json:"tool,omitempty"`
	// Impersonators acted as Principal, the first of them being the origin.
	Impersonators []string `json:"impersonators,omitempty"`
}

// Outcome is how a call or an operation ended.
type Outcome string

// The outcomes.
const (
	Succeeded Outcome = "done"
	Running   Outcome = "running"
	Failed    Outcome = "failed"
)

// Event is a logged call, or one of GKE's operations.
type Event struct {
	Time     time.Time
	Resource ID
	// Action is the method's or the operation's short name.
	Action  string
	Outcome Outcome
	// Detail is what the call set, or why it failed.
	Detail string
	// By is nil for an operation that no logged call explains.
	By *Actor
}

// History is the recent past of one project.
type History struct {
	// Events is ordered newest first.
	Events []Event
	// Resources are copies of the resources asked about, with attributions.
	Resources []Resource
	// Warnings says what could not be read.
	Warnings []Problem
}
