# Empty on purpose: no pod starts until you add the key ticketSecret, and applying this again keeps it.
apiVersion: v1
kind: Secret
metadata:
  name: tickgate
type: Opaque
