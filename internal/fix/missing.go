package fix

import "github.com/gkedrift/gkedrift/internal/model"

func (f finding) recreate() model.Fix {
	fix := model.Fix{Action: model.Recreate, Text: f.tool.apply(f.Address)}
	switch {
	case f.Kind.IsCluster():
		fix.Warnings = []string{"The new cluster is empty: its workloads and their data do not come back with it."}
	case f.Kind == model.BackupPlan:
		fix.Warnings = []string{"The new plan starts with no backups."}
	case f.within == "" || f.holder.Status == model.Missing:
	case f.within == defaultPoolBlock:
		fix.Replaces = model.ReplacesMaybe
		fix.Warnings = append([]string{"The default pool is made only with its cluster, so an apply either leaves it missing or " +
			"replaces the whole cluster. Declare a node pool resource in its place instead."}, f.protections()...)
	default:
		fix.Replaces = model.ReplacesYes
		fix.Warnings = append([]string{"The pool is declared inside its cluster, so an apply replaces the whole cluster. " +
			"To keep the cluster, create the pool again with gcloud, with the same name and settings."}, f.protections()...)
	}
	return fix
}

// forget never removes a live cluster from the state for the sake of a pool inside it.
func (f finding) forget() model.Fix {
	fix := model.Fix{Action: model.Forget, Text: f.tool.refresh(f.Address)}
	switch {
	case f.within == "" || f.holder.Status == model.Missing:
		fix.Text = f.tool.forget(f.Address)
		fix.Warnings = []string{"Remove the " + f.holder.Kind.Noun() + " from the config too, or the next apply creates it again."}
	case f.within == defaultPoolBlock:
		fix.Text = f.tool.apply(f.Address)
		fix.Warnings = []string{"First set remove_default_node_pool = true on the cluster, and remove its node_config."}
	default:
		fix.Warnings = []string{"Remove the pool's node_pool block from the cluster's config too, or the next apply replaces the cluster."}
	}
	return fix
}
