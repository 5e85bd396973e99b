package fix

import (
	"slices"

	"github.com/gkedrift/gkedrift/internal/display"
	"github.com/gkedrift/gkedrift/internal/model"
)

func (f finding) revert() model.Fix {
	var untouched, conditional, asides []string
	byAnswer := map[model.Replaces][]string{}
	for _, t := range f.targets() {
		path := string(t.Path)
		if t.unreachable() {
			untouched = append(untouched, path)
			continue
		}
		asides = append(asides, f.resized(&t)...)
		answer := f.replaces(&t)
		byAnswer[answer] = append(byAnswer[answer], path)
		if f.optional(&t) && !slices.Contains(conditional, string(t.reported)) {
			conditional = append(conditional, string(t.reported))
		}
	}
	fix := model.Fix{Action: model.Revert, Text: f.tool.apply(f.Address), Replaces: model.ReplacesNo}
	warn := func(before string, paths []string, after string) {
		if len(paths) > 0 {
			fix.Warnings = append(fix.Warnings, before+list(paths)+after)
		}
	}
	switch certain, possible := byAnswer[model.ReplacesYes], byAnswer[model.ReplacesMaybe]; {
	case len(certain) > 0:
		fix.Replaces = model.ReplacesYes
		warn("Reverting ", certain, " replaces "+f.casualty()+".")
	case len(possible) > 0:
		fix.Replaces = model.ReplacesMaybe
		warn("Reverting ", possible, " may replace "+f.casualty()+": read the plan before you approve it.")
	}
	if fix.Replaces != model.ReplacesNo {
		fix.Warnings = slices.Concat(fix.Warnings, asides, f.protections())
	}
	fix.Warnings = append(fix.Warnings, f.locks()...)
	warn("An apply will not revert ", untouched, ", which the config does not name: use the console or gcloud.")
	warn("Check that the config sets ", conditional, ": what it leaves out keeps its live value.")
	return fix
}

// locks names the one-way switches of a backup plan that make GKE refuse a revert.
func (f finding) locks() []string {
	const cure = ", so an apply cannot revert this and fails. Adopt the change, or declare a new plan under another name."
	retention := func(c model.Change) bool { return c.Class == model.ClassDrift && c.Path.Under("retention_policy") }
	switch {
	case f.Kind != model.BackupPlan:
	case f.glimpse("deactivated") == true:
		return []string{"GKE allows no update to a deactivated plan" + cure}
	case f.glimpse("retention_policy.locked") == true && slices.ContainsFunc(f.Changes, retention):
		return []string{"GKE allows no update to a locked retention policy" + cure}
	}
	return nil
}

// replaces says whether undoing one change destroys the resource at Address.
func (f finding) replaces(t *target) model.Replaces {
	if answer, special := f.replacesByValue(t); special {
		return answer
	}
	known := facts()[f.Kind]
	own := known[dotted(t.attributes)]
	switch {
	case own.replaces:
		return model.ReplacesYes
	case !t.known, own.replaced && !f.recentProvider():
		return model.ReplacesMaybe
	}
	for depth := 1; depth < len(t.attributes); depth++ {
		if block := dotted(t.attributes[:depth]); known[block].replaces && f.cameOrWent(model.Path(block)) {
			return model.ReplacesMaybe
		}
	}
	return model.ReplacesNo
}

// replacesByValue covers the attributes for which the answer depends on their values.
func (f finding) replacesByValue(t *target) (answer model.Replaces, special bool) {
	switch t.Path {
	case "enable_l4_ilb_subsetting", "enable_fqdn_network_policy": // they cannot be turned off
		return model.ReplacesYes, t.Live == true
	case "enable_k8s_beta_apis.enabled_apis": // nor can a beta API
		_, added, _ := display.ListChange(t.Declared, t.Live)
		return model.ReplacesYes, len(added) > 0
	case "dns_config.additive_vpc_scope_dns_domain":
		return model.ReplacesYes, f.declared("enable_autopilot") == true
	case "node_count":
		return model.ReplacesMaybe, f.resized(t) != nil
	}
	return "", false
}

// recentProvider is true for a state written by 7.33 or later, the first to
// record deletion_policy. A state does not name its provider's version.
func (f finding) recentProvider() bool {
	if f.holder.Evidence == nil {
		return false
	}
	_, found := f.holder.Evidence.Declared()["deletion_policy"]
	return found
}

// optional is true where a config may leave the attribute out and so accept any live value.
func (f finding) optional(t *target) bool {
	if t.Origin != "" && t.Origin != model.FromOutside {
		return false
	}
	if t.leaf().Computed {
		return true
	}
	for depth := range t.attributes {
		if facts()[f.Kind][dotted(t.attributes[:depth+1])].computed {
			return true
		}
	}
	return false
}

// casualty says what a replacement destroys.
func (f finding) casualty() string {
	switch {
	case f.within != "":
		return "the whole cluster, because the pool is declared inside it"
	case f.Kind.IsCluster() && f.Kind != model.AttachedCluster:
		return "the cluster, with its pools and workloads"
	case f.Kind.IsPool():
		return "the node pool, with all its nodes"
	}
	return "the " + f.Kind.Noun()
}

// protections names the client-only settings that would stop a replacement.
func (f finding) protections() []string {
	var warnings []string
	if model.GetBool(f.holder.Settings, "deletion_protection") {
		warnings = append(warnings, "deletion_protection is on, so an apply that would replace the "+f.holder.Kind.Noun()+" fails instead.")
	}
	if model.GetString(f.holder.Settings, "deletion_policy") == "PREVENT" {
		warnings = append(warnings, "deletion_policy is PREVENT, so an apply that would replace the "+f.holder.Kind.Noun()+" fails instead.")
	}
	return warnings
}
