package model

import "strings"

// ID is a resource's full name: projects/P/locations/L/COLLECTION/NAME, and
// one more collection and name for a resource that lives inside another.
type ID string

// NewID joins a project, a location and the collections and names after them.
func NewID(project, location string, rest ...string) ID {
	return ID("projects/" + project + "/locations/" + location + "/" + strings.Join(rest, "/"))
}

// ParseID reads any of Google's spellings of a resource: a name, a URL or a
// //service link, under zones or locations. It returns "" for anything else.
func ParseID(reference string) ID {
	start := strings.Index("/"+reference, "/projects/")
	if start < 0 {
		return ""
	}
	parts := strings.Split(reference[start:], "/")
	if len(parts) < 6 || len(parts)%2 != 0 || (parts[2] != "locations" && parts[2] != "zones") {
		return ""
	}
	if parts[4] == "membership" { // the multi-cloud API documents the singular
		parts[4] = "memberships"
	}
	return NewID(parts[1], parts[3], parts[4:]...)
}

// Project is the project id, or its number until that has been resolved.
func (id ID) Project() string { return id.segment(1) }

// Location is the region or zone, or "global".
func (id ID) Location() string { return id.segment(3) }

// Collection is the first collection after the location, such as "clusters".
func (id ID) Collection() string { return id.segment(4) }

// Name is the last segment.
func (id ID) Name() string { return string(id[strings.LastIndexByte(string(id), '/')+1:]) }

// Child names a resource inside this one.
func (id ID) Child(collection, name string) ID { return id + ID("/"+collection+"/"+name) }

// Owner is the resource that this one lives inside, or "" if there is none.
func (id ID) Owner() ID {
	parts := strings.Split(string(id), "/")
	if len(parts) < 8 {
		return ""
	}
	return ID(strings.Join(parts[:len(parts)-2], "/"))
}

// IsCluster is true for the id of a GKE, attached, Azure or AWS cluster.
func (id ID) IsCluster() bool {
	return strings.HasSuffix(strings.ToLower(id.Collection()), "clusters") && id.Owner() == ""
}

// InProject respells the project.
func (id ID) InProject(project string) ID {
	return ID("projects/" + project + strings.TrimPrefix(string(id), "projects/"+id.Project()))
}

func (id ID) segment(index int) string {
	for part := range strings.SplitSeq(string(id), "/") {
		if index == 0 {
			return part
		}
		index--
	}
	return ""
}

// IsProjectNumber tells a number from a project id, which starts with a letter.
func IsProjectNumber(project string) bool {
	return project != "" && strings.Trim(project, "0123456789") == ""
}
