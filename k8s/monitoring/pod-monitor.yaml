apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tickgate
spec:
  # The alerts and the dashboard look for job="tickgate".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: tickgate}
  podMetricsEndpoints:
    - port: admin
      interval: 15s
      relabelings:
        # A pod keeps its name through a restart, but not its address.
        - {sourceLabels: [__meta_kubernetes_pod_name], targetLabel: instance}
