package layout

// NetBoxSiteKey is the annotation of a WorkloadCluster that holds the site's name in NetBox, where that is another.
const NetBoxSiteKey = "specialize.krm/netbox-site"
