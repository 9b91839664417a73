apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tickgate
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tickgate}
