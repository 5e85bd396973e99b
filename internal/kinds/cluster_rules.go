package kinds

import (
	"slices"

	"github.com/gkedrift/gkedrift/internal/model"
)

const (
	provisioningDefaults = "cluster_autoscaling.auto_provisioning_defaults"
	resourceLimits       = "cluster_autoscaling.resource_limits"
	exclusions           = "maintenance_policy.maintenance_exclusion"
)

var clusterRules = []Rule{
	{
		Name: "control-plane-upgrade", Reason: "GKE upgrades control planes by itself, even without a release channel",
		Paths: []string{"master_version"},
		When:  func(_ Subject, c model.Change) bool { return advanced(c) },
	},
	{
		Name: "subsetting-with-upgrade", Reason: "GKE turns subsetting on together with a control plane upgrade",
		Paths: []string{"enable_l4_ilb_subsetting"},
		When: func(s Subject, c model.Change) bool {
			upgrade := model.Change{Declared: model.Get(s.Declared, "master_version"), Live: s.Live["currentMasterVersion"]}
			return turnedOn(c) && advanced(upgrade)
		},
	},
	{
		Name: "autopilot-settings", Reason: "Autopilot manages DNS and resource limits",
		Paths: []string{"dns_config.cluster_dns", "dns_config.cluster_dns_domain", "dns_config.cluster_dns_scope", resourceLimits},
		When: func(s Subject, _ model.Change) bool {
			return model.GetBool(s.Declared, "enable_autopilot") && isAutopilot(s)
		},
	},
	{
		Name: "provisioning-unrecorded", Reason: "providers up to 6 do not record it while node auto-provisioning is off",
		Paths: []string{provisioningDefaults, resourceLimits, "cluster_autoscaling.auto_provisioning_locations"},
		When:  provisioningUnrecorded, Blind: true,
	},
	{
		Name: "monitoring-scope", Reason: "GKE adds the monitoring.write scope to auto-provisioned pools",
		Paths: []string{provisioningDefaults + ".oauth_scopes"},
		When: func(_ Subject, c model.Change) bool {
			scopes := gained(c)
			return len(lost(c)) == 0 && len(scopes) == 1 && spellScope(text(scopes[0])) == "monitoring.write"
		},
	},
	{
		Name: "endpoint-subnetwork", Reason: "GKE makes a subnetwork for the control plane from master_ipv4_cidr_block",
		Paths: []string{"private_cluster_config.private_endpoint_subnetwork"},
		When: func(s Subject, c model.Change) bool {
			return added(c) && model.GetString(s.Declared, "private_cluster_config.master_ipv4_cidr_block") != ""
		},
	},
	{
		Name: "ip-endpoints-off", Reason: "GKE dictates it while the control plane's IP endpoints are off",
		Paths: []string{"private_cluster_config.enable_private_endpoint", "private_cluster_config.master_global_access_config"},
		When: func(s Subject, _ model.Change) bool {
			return model.Get(s.Live, "controlPlaneEndpointsConfig.ipEndpointsConfig.enabled") == false
		},
	},
	{
		Name: "exclusion-end-unrecorded", Reason: "the provider does not record an end that follows the end of support",
		Paths: []string{exclusions + ".end_time"},
		When:  func(s Subject, c model.Change) bool { return added(c) && endsWithSupport(s, c) }, Blind: true,
	},
	{
		Name: "exclusion-end", Reason: "the exclusion lasts until the end of support, which GKE dates",
		Paths: []string{exclusions + ".end_time"},
		When:  endsWithSupport,
	},
	{
		Name: "maintenance-unrecorded", Reason: "the provider records it only beside a daily or a recurring window",
		Paths: []string{exclusions, "maintenance_policy.disruption_budget"},
		When:  maintenanceUnrecorded, Blind: true,
	},
	{
		Name: "registered-by-membership", Reason: "a declared membership registered the cluster",
		Paths: []string{"fleet"},
		When: func(s Subject, c model.Change) bool {
			return added(c) && model.GetBool(s.Live, "fleet.preRegistered") && slices.ContainsFunc(s.Estate.All(model.Membership), func(m Subject) bool {
				return m.Declared != nil && memberCluster(m) == s.ID
			})
		},
	},
	{
		Name: "mesh-labels", Reason: "the service mesh's installer adds this label",
		Paths: []string{"effective_labels"},
		When: func(s Subject, c model.Change) bool {
			return added(c) && slices.Contains([]string{"mesh_id", "asmv"}, keyOf(c)) && mayHaveMesh(s)
		},
	},
}

func isAutopilot(cluster Subject) bool {
	if cluster.Live == nil {
		return model.GetBool(cluster.Declared, "enable_autopilot")
	}
	return model.GetBool(cluster.Live, "autopilot.enabled")
}

func provisioningUnrecorded(s Subject, c model.Change) bool {
	autoscaling := model.GetObject(s.Declared, "cluster_autoscaling")
	_, recentProvider := autoscaling["default_compute_class_enabled"]
	return !recentProvider && isOff(c.Declared) && model.GetObject(autoscaling, "auto_provisioning_defaults") == nil &&
		!model.GetBool(autoscaling, "enabled") && !model.GetBool(s.Live, "autoscaling.enableNodeAutoprovisioning")
}

func endsWithSupport(s Subject, c model.Change) bool {
	exclusion := model.GetObject(s.Live, "maintenancePolicy.window.maintenanceExclusions")[keyOf(c)]
	return model.GetString(exclusion, "maintenanceExclusionOptions.endTimeBehavior") == "UNTIL_END_OF_SUPPORT"
}

func maintenanceUnrecorded(s Subject, c model.Change) bool {
	window := model.GetObject(s.Live, "maintenancePolicy.window")
	if window["dailyMaintenanceWindow"] != nil || window["recurringWindow"] != nil {
		return false
	}
	policy := model.GetObject(s.Declared, "maintenance_policy")
	return policy == nil || (!c.Path.Under(exclusions) && model.GetObject(policy, "disruption_budget") == nil)
}

// mayHaveMesh looks for the mesh feature in the cluster's project and in its fleet's.
func mayHaveMesh(cluster Subject) bool {
	if !cluster.Estate.Scanned(model.Feature) {
		return true
	}
	hasMesh := func(project string) bool {
		return cluster.Estate.Lookup(model.NewID(project, "global", "features", "servicemesh")).Live != nil
	}
	return hasMesh(cluster.ID.Project()) || hasMesh(cluster.Estate.ProjectID(model.GetString(cluster.Live, "fleet.project")))
}

const authorizedRanges = "master_authorized_networks_config.cidr_blocks"

var clusterGrades = []grade{
	graded(model.Low, always, authorizedRanges+".display_name"),
	graded(model.Critical, grew, authorizedRanges),
	graded(model.Critical, func(c model.Change) bool { return c.Path == "master_authorized_networks_config" && turnedOff(c) }, "master_authorized_networks_config"),
	graded(model.Critical, turnedOn,
		"master_authorized_networks_config.gcp_public_cidrs_access_enabled",
		"node_pool_defaults.node_config_defaults.insecure_kubelet_readonly_port_enabled",
		"node_pool_auto_config.node_kubelet_config.insecure_kubelet_readonly_port_enabled",
		"control_plane_endpoints_config.dns_endpoint_config.allow_external_traffic",
		"enable_legacy_abac"),
	graded(model.Critical, turnedOff,
		"workload_identity_config", "database_encryption", "in_transit_encryption_config",
		"private_cluster_config.enable_private_endpoint", "private_cluster_config.enable_private_nodes"),
	graded(model.High, turnedOff,
		"master_authorized_networks_config.private_endpoint_enforcement_enabled",
		"binary_authorization", "enable_binary_authorization", "confidential_nodes", "enable_shielded_nodes",
		"network_policy", "pod_security_policy_config", "security_posture_config", "protect_config",
		"autopilot_cluster_policy_config", "addons_config.gke_backup_agent_config",
		"logging_service", "logging_config", "monitoring_service", "monitoring_config.enable_components",
		provisioningDefaults+".shielded_instance_config"),
	graded(model.High, turnedOn,
		"allow_net_admin", "rbac_binding_config", "service_external_ips_config", "control_plane_endpoints_config",
		"private_cluster_config.master_global_access_config", "addons_config.network_policy_config"),
	graded(model.High, left("LIMITED"), "anonymous_authentication_config"),
	graded(model.High, grew, "autopilot_privileged_admission", provisioningDefaults+".oauth_scopes"),
	graded(model.High, always,
		"database_encryption.key_name", "user_managed_keys_config", "authenticator_groups_config",
		"release_channel", "master_version", "network", "subnetwork", provisioningDefaults+".service_account"),
}
