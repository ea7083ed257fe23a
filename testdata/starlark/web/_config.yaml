apiVersion: fn.kpt.dev/v1alpha1
kind: StarlarkRun
metadata:
  name: budget
params:
  replicas: 3
source: |
  load("krmfn.star", "krmfn")
  items = ctx.resource_list["items"]
  budgets = [r["metadata"]["name"] for r in items if r["kind"] == "PodDisruptionBudget"]
  for r in list(items):
    if krmfn.match_gvk(r, "apps/v1", "Deployment"):
      r["spec"]["replicas"] = ctx.resource_list["functionConfig"]["params"]["replicas"]
      if r["metadata"]["name"] not in budgets:
        items.append({
          "apiVersion": "policy/v1",
          "kind": "PodDisruptionBudget",
          "metadata": {"name": r["metadata"]["name"]},
          "spec": {"minAvailable": 1, "selector": r["spec"]["selector"]},
        })
