# For the Prometheus Operator and Grafana's sidecar, in Tickgate's namespace: kubectl apply -k k8s/monitoring
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: tickgate
      # Add what your Prometheus selects by. For kube-prometheus-stack, that is release: its Helm name.
resources:
  - pod-monitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: tickgate-dashboard
    files:
      - tickgate.json=dashboard.json
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
