apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: tickgate
    includeSelectors: true
resources:
  - rbac.yaml
  - secret.yaml
  - services.yaml
  - statefulset.yaml
  - disruption-budget.yaml
  - network-policy.yaml
configMapGenerator:
  - name: tickgate
    files:
      - tickgate.yaml
    options:
      # Running pods pick up changed profiles, so a change must not restart them.
      disableNameSuffixHash: true
images:
  - name: tickgate
    newName: tickgate # your registry's name for it
    newTag: 0.1.0
